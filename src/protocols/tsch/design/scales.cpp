#include "protocols/tsch/design/scales.hpp"

#include "support/text.hpp"

namespace tdmacheck::tsch {
namespace {

constexpr std::int64_t max_depth = 10'000;

decimal as_count(std::int64_t step) { return {.digits = step}; }

attoseconds slot_of(const deployment& values) { return values.config.slot * (second / values.config.scale); }

/// The settings with one flag replaced, as if the user had typed it, so that `check` agrees with an answer.
auto with_flag(const settings& given, const std::shared_ptr<const layout>& net, const char* key,
               const std::function<std::string(std::int64_t)>& text_of) {
  std::vector<option> known;
  for (const protocol::parameter& each : all_parameters())
    known.push_back(each.flag);
  return [=](std::int64_t step, notes& remarks) {
    settings flag;
    flag.set({.key = key, .text = text_of(step)});
    settings changed = given;
    changed.override_with(flag, known);
    return resolve_deployment(changed, net, remarks);
  };
}

void require_a_common_period(const layout& net) {
  for (node_id node = 0; node < net.graph.size(); ++node)
    if (node != net.root && (net.own_periods.empty() || !net.own_periods[node]))
      return;
  throw input_error("every node has a sync-period of its own, so there is none to solve for");
}

/// No network of this depth has a wider offset than two chains from the root whose ends are linked. If only
/// the links to sources must hold, one chain is as bad.
std::shared_ptr<const layout> worst_layout(std::int64_t depth, layout::checked_links checked) {
  std::vector<std::string> names{"root"};
  std::vector<std::vector<node_id>> sources(1);
  std::vector<link> links;
  const auto add_chain = [&](char letter) {
    node_id above = 0;
    for (std::int64_t k = 1; k <= depth; ++k) {
      const auto node = static_cast<node_id>(names.size());
      names.push_back(letter + std::to_string(k));
      sources.push_back({above});
      links.emplace_back(above, node);
      above = node;
    }
    return above;
  };
  const node_id end = add_chain('a');
  const char* shape = "a chain";
  if (checked == layout::checked_links::all) {
    links.emplace_back(end, add_chain('b'));
    shape = "two chains whose ends are linked";
  }
  return std::make_shared<const layout>(topology(shape, std::move(names), links), std::move(sources),
                                        checked);
}

} // namespace

scale period_scale(const settings& given, const std::shared_ptr<const layout>& net) {
  require_a_common_period(*net);
  scale steps{.safest = shortest_period, .boldest = max_period, .value_of = as_count, .unit = "slots"};
  steps.at = with_flag(given, net, "sync-period", [](slots period) { return std::to_string(period); });
  notes unused;
  const deployment sample = steps.at(shortest_period, unused);
  steps.step_time = slot_of(sample);
  if (sample.base == nullptr || sample.base->software != stack::contiki_ng)
    return steps;
  // The stack has no setting for a period, so each is given by the timeout that leads to it, if there is one.
  const scale timeouts = keepalive_scale(given, net);
  const slots delay = timeouts.at(timeouts.safest, unused).keepalive.value().delay;
  steps.at = [=, as_such = steps.at](slots period, notes& remarks) {
    if (period - delay < timeouts.safest || period - delay > timeouts.boldest)
      return as_such(period, remarks);
    return timeouts.at(period - delay, remarks);
  };
  return steps;
}

scale keepalive_scale(const settings& given, const std::shared_ptr<const layout>& net) {
  require_a_common_period(*net);
  notes unused;
  const deployment sample =
      with_flag(given, net, "keepalive", [](std::int64_t) { return "10ms"; })(0, unused);
  const attoseconds slot = slot_of(sample);
  const decimal seconds = as_decimal(slot, attosecond_places);
  // The other half of the longest period is for the delay, and the number must fit a flag's 18 digits.
  const wide most_slots =
      std::min({wide{max_period / 2}, longest_time / slot, (power_of_ten(18) - 1) / seconds.digits});
  scale steps{.safest = 1, .boldest = static_cast<slots>(most_slots), .unit = "s", .step_time = slot};
  if (sample.base != nullptr)
    steps.safest = static_cast<slots>(ceil_div(shortest_stack_timeout, slot));
  steps.value_of = [seconds](slots count) {
    return as_decimal(wide{count} * seconds.digits, seconds.places);
  };
  steps.at = with_flag(given, net, "keepalive",
                       [value_of = steps.value_of](slots count) { return value_of(count).text() + "s"; });
  return steps;
}

scale rx_wait_scale(const settings& given, const std::shared_ptr<const layout>& net) {
  if (given.find("preset") == nullptr && given.find("tx-offset") == nullptr)
    throw input_error(
        "'solve rx-wait' needs to know where the window lies: give a --preset, or --tx-offset and "
        "--preamble instead of --early and --late");
  scale steps{.value_of = as_count, .unit = "us", .step_time = microsecond};
  steps.at = with_flag(given, net, "rx-wait", [](std::int64_t count) { return fmt::format("{}us", count); });
  notes unused;
  const deployment sample = steps.at(0, unused);
  const timeslot_template& at = sample.timeslot.value();
  const duration each = sample.config.scale / static_cast<duration>(second / microsecond);
  steps.safest = (sample.config.slot - at.rx_offset) / each;
  if (given.find("rx-offset") == nullptr) { // The window grows on both sides.
    duration before = at.tx_offset;
    if (sample.base != nullptr)
      before -= sample.base->radio_start * each;
    steps.safest = std::min(2 * steps.safest, 2 * before / each);
  }
  steps.safest = std::max<std::int64_t>(steps.safest, 0);
  // A stack rounds the window's start and its length apart, so its end can move back by a tick as it grows.
  // That decides only if the preamble takes less from the other side.
  if (sample.base != nullptr) {
    const auto tick = static_cast<std::int64_t>(ceil_div(second / microsecond, sample.base->timer_hertz));
    if (at.preamble < 2 * tick * each)
      steps.ripple = 4 * tick;
  }
  return steps;
}

scale ppm_scale(const settings& given, const std::shared_ptr<const layout>& net, int places) {
  constexpr int ppm_digits = 6;
  const std::vector<std::optional<decimal>>& own = net->graph.ppm;
  if (!own.empty() && std::ranges::all_of(own, &std::optional<decimal>::has_value))
    throw input_error("every node has a ppm of its own, so there is none to solve for");
  scale steps{.boldest = static_cast<std::int64_t>(power_of_ten(ppm_digits + places)) - 1, .unit = "ppm"};
  steps.value_of = [places](std::int64_t step) { return as_decimal(step, places); };
  steps.at =
      with_flag(given, net, "ppm", [places](std::int64_t step) { return as_decimal(step, places).text(); });
  return steps;
}

scale depth_scale(const settings& given, const std::shared_ptr<const layout>& net) {
  const layout::checked_links checked = checked_links_of(given);
  scale steps{.safest = 1, .boldest = max_depth, .value_of = as_count, .unit = "hops"};
  steps.explanation = "That holds for every network in which no node has a longer way to the root.";
  if (net)
    steps.explanation +=
        fmt::format(" This one has depth {}; its worst crystal and period were given to all nodes.",
                    std::ranges::max(net->depth));
  steps.at = [=](std::int64_t depth, notes& remarks) {
    deployment values = resolve_deployment(given, net ? net : worst_layout(1, checked), remarks);
    configuration& config = values.config;
    timekeeping worst;
    for (node_id node = 0; node < config.graph().size(); ++node) {
      worst.drift = std::max(worst.drift, config.clocks[node].drift);
      if (node != config.net->root)
        worst.period = std::max(worst.period, config.clocks[node].period);
    }
    config.net = worst_layout(depth, checked);
    config.clocks.assign(config.graph().size(), worst);
    return values;
  };
  return steps;
}

} // namespace tdmacheck::tsch
