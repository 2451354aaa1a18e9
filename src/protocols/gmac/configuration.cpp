#include "protocols/gmac/configuration.hpp"

#include "network/tolerances.hpp"
#include "protocols/gmac/messages/timetable.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace tdmacheck::gmac {
namespace {

decimal tolerance_of(const setting& ppm) {
  const decimal value = ppm.number();
  if (const std::optional<std::string> rule = network::broken_tolerance_rule(value))
    ppm.refuse("{}", *rule);
  return value;
}

void read_own_tolerances(timing& time, const topology& graph) {
  const auto without = std::ranges::find_if(graph.ppm, [](const auto& own) { return !own.has_value(); });
  if (without != graph.ppm.end())
    throw input_error("node {} has no ppm of its own, as others do; give --ppm for such nodes",
                      graph.names[static_cast<std::size_t>(without - graph.ppm.begin())]);
  set_tolerance(time, {}, graph.ppm);
}

void read_periods(timing& time, const settings& given, const topology& graph) {
  const setting* bound = given.find("min") != nullptr ? given.find("min") : given.find("max");
  if (const setting* ppm = given.find("ppm")) {
    if (bound != nullptr)
      ppm->refuse("give either ppm, or min and max");
    return set_tolerance(time, tolerance_of(*ppm), graph.ppm);
  }
  if (!graph.ppm.empty()) {
    if (bound != nullptr)
      bound->refuse("some nodes have a ppm of their own, so give --ppm for the others, not min and max");
    return read_own_tolerances(time, graph);
  }
  if (bound == nullptr)
    throw input_error("the clocks are missing: give --ppm, or --min and --max");
  const setting& min = given.required("min");
  const setting& max = given.required("max");
  if (seconds_of(min).has_value() != seconds_of(max).has_value())
    min.refuse("give both min and max a unit, or neither");
  const auto period = [](const setting& end) { return seconds_of(end) ? *seconds_of(end) : end.number(); };
  const int places = std::max(period(min).places, period(max).places);
  for (const auto& [from, to] : {std::pair{&min, &time.min}, {&max, &time.max}}) {
    const wide value = period(*from).in_places(places);
    if (value <= 0)
      from->refuse("{} must be above 0", from->key);
    if (value > max_period)
      from->refuse("the number is too large: the limit of min and max is 15 digits, on a common scale");
    *to = static_cast<duration>(value);
  }
}

} // namespace

layout::layout(topology nodes, std::vector<slot> slots)
    : graph(std::move(nodes)), tsn(std::move(slots)), highest_slot(std::ranges::max(tsn)) {
  check_collisions(graph, tsn);
  std::vector<slot> used = tsn;
  std::ranges::sort(used);
  lowest_slot = used.front();
  for (std::size_t k = 1; k < used.size(); ++k)
    longest_inner_gap = std::max(longest_inner_gap, used[k] - used[k - 1]);
}

const lineage::reception_table& layout::receptions() const {
  std::call_once(tabulated_,
                 [&] { receptions_ = std::make_shared<const lineage::reception_table>(graph, tsn); });
  return *receptions_;
}

bool all_have_own_tolerance(const topology& graph) {
  return !graph.ppm.empty() &&
         std::ranges::all_of(graph.ppm, [](const auto& own) { return own.has_value(); });
}

duration timing::common_period() const {
  if (!mixed)
    return max;
  return std::ranges::min(*mixed, {}, &periods::max).max;
}

bool configuration::has_faults() const {
  return faults.losses > 0 || faults.failure || !graph().weak_arcs().empty();
}

void set_periods(timing& time, std::vector<periods> of_each_node) {
  time.min = std::ranges::min(of_each_node, {}, &periods::min).min;
  time.max = std::ranges::max(of_each_node, {}, &periods::max).max;
  time.mixed = nullptr;
  if (std::ranges::count(of_each_node, of_each_node.front()) != std::ssize(of_each_node))
    time.mixed = std::make_shared<const std::vector<periods>>(std::move(of_each_node));
}

void set_tolerance(timing& time, decimal ppm, std::span<const std::optional<decimal>> own) {
  std::vector<decimal> tolerances;
  for (const std::optional<decimal>& each : own)
    tolerances.push_back(each.value_or(ppm));
  if (own.empty())
    tolerances.push_back(ppm);
  const int places = std::ranges::max(tolerances, {}, &decimal::places).places;
  assert(places <= network::finest_ppm_places);
  const auto nominal = static_cast<duration>(power_of_ten(ppm_digits + places));
  std::vector<periods> clocks;
  duration divisor = 0;
  for (const decimal each : tolerances) {
    const auto deviation = static_cast<duration>(each.in_places(places));
    clocks.push_back({.min = nominal - deviation, .max = nominal + deviation});
    divisor = std::gcd(divisor, std::gcd(clocks.back().min, clocks.back().max));
  }
  for (periods& each : clocks)
    each = {.min = each.min / divisor, .max = each.max / divisor};
  set_periods(time, std::move(clocks));
}

std::optional<std::string> broken_rule(const timing& time) {
  const auto& [frame, active, k0, guard, tail, min, max, mixed] = time;
  if (min > max)
    return fmt::format("min ({}) exceeds max ({}); the rule is 0 < min <= max", min, max);
  if (guard < 1 || tail < 1)
    return fmt::format("guard is {} and tail is {}; both must be at least 1 tick", guard, tail);
  if (guard + tail + shortest_message > k0)
    return fmt::format("guard {} and tail {} do not fit in k0 = {}; the rule is guard + tail + 2 <= k0",
                       guard, tail, k0);
  if (active > frame)
    return fmt::format("active ({}) exceeds frame ({}); the rule is tsn < active <= frame", active, frame);
  if (wide{frame} * k0 > max_frame_ticks)
    return fmt::format("frame {} times k0 {} is too large: the limit is {} ticks", frame, k0,
                       with_thousands(max_frame_ticks));
  return std::nullopt;
}

std::optional<std::string> broken_rule(const timing& time, const layout& net) {
  if (net.highest_slot < time.active)
    return broken_rule(time);
  const auto last = static_cast<node_id>(std::ranges::max_element(net.tsn) - net.tsn.begin());
  return fmt::format("node {} sends in slot {}, but active is {}; the rule is tsn < active <= frame",
                     net.graph.names[last], net.highest_slot, time.active);
}

std::shared_ptr<const layout> resolve_layout(const settings& given, notes& remarks) {
  settings read_with = given;
  if (given.find("risk") != nullptr)
    network::count_every_delivering_link(read_with);
  topology graph = network::resolve_topology(read_with, remarks);
  check_connected(graph, given);
  std::vector<slot> tsn = resolve_slots(given.find("tsn"), graph);
  return std::make_shared<const layout>(std::move(graph), std::move(tsn));
}

configuration resolve_timing(const settings& given, std::shared_ptr<const layout> net, notes& remarks) {
  configuration result{std::move(net), {}};
  timing& time = result.time;
  if (const setting* clock = given.find("clock"))
    result.clock = frequency_of(*clock);
  const auto length = [&](const char* key, const length_unit& unit) {
    return length_of(given.required(key), unit, result.clock, remarks);
  };
  time.k0 = length("k0", {"tick", 1, false, 1, max_slot_ticks});
  const length_unit slots{"slot", time.k0, true, 1, max_frame};
  const length_unit silence{"tick", 1, false, 0, max_slot_ticks};
  time.frame = length("frame", slots);
  time.active = given.find("active") != nullptr ? length("active", slots) : result.net->highest_slot + 1;
  time.guard = length("guard", silence);
  time.tail = length("tail", silence);
  read_periods(time, given, result.graph());
  if (given.find("ppm") != nullptr && all_have_own_tolerance(result.graph()))
    remarks.emplace_back("Every node has a ppm of its own, so the setting ppm applies to none.");
  if (const setting* losses = given.find("losses"))
    result.faults.losses = losses->integer(0, max_losses);
  if (const setting* failures = given.find("failures")) {
    if (failures->integer(0, INT64_MAX) > 1)
      failures->refuse("the limit of failures is 1");
    result.faults.failure = failures->integer(0, 1) == 1;
  }
  if (const setting* loss = given.find("loss"))
    result.loss = network::odds_of_loss(*loss);
  if (const setting* risk = given.find("risk"))
    result.acceptable_risk = probability_of(*risk);
  return result;
}

configuration resolve(const settings& given, notes& remarks) {
  configuration result = resolve_timing(given, resolve_layout(given, remarks), remarks);
  if (const std::optional<std::string> rule = broken_rule(result.time, *result.net))
    throw input_error("{}", *rule);
  return result;
}

} // namespace tdmacheck::gmac
