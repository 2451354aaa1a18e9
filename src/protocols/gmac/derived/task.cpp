#include "protocols/gmac/derived/task.hpp"

#include "protocols/gmac/derived/inequality.hpp"
#include "protocols/gmac/story/description.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac::derived {
namespace {

/// Stands in for each parameter that the result leaves open and the user did not give. Returns whether all
/// were given.
bool fill_in(settings& given) {
  if (const setting& frame = given.required("frame"); seconds_of(frame) && given.find("k0") == nullptr)
    frame.refuse("a time needs --k0 to give the number of slots; or give that number");
  settings stand_ins;
  for (const setting& each : {setting{"k0", "4"}, setting{"guard", "1"}, setting{"tail", "1"}})
    if (given.find(each.key) == nullptr)
      stand_ins.set(each);
  if (given.find("ppm") == nullptr && given.find("min") == nullptr && given.find("max") == nullptr)
    stand_ins.set({"ppm", "0"});
  given.override_with(stand_ins, {});
  return stand_ins.all().empty();
}

/// After their slips, and numbered where a slip has several.
std::vector<std::string> names_of(std::span<const inequality> all) {
  std::vector<std::string> names;
  std::map<lineage::slip, int> seen;
  for (const inequality& each : all) {
    std::string name(name_of(each.kind));
    if (each.kind == lineage::slip::tail) // "tail" is a column of every sweep.
      name = "heard_tail";
    if (std::ranges::count(all, each.kind, &inequality::kind) > 1)
      name += fmt::format("_{}", ++seen[each.kind]);
    names.push_back(std::move(name));
  }
  return names;
}

std::string origin_of(const inequality& bound, const topology& graph) {
  constexpr std::size_t most_named = 6;
  if (bound.kind == lineage::slip::tail)
    return "every link";
  std::vector<std::string> links;
  links.reserve(bound.links.size());
  for (const arc each : bound.links)
    links.push_back(graph.names[each.sender] + " -> " + graph.names[each.listener]);
  return fmt::format("lineages that part {} back, with {} on the fast one: {}",
                     counted(bound.walk.slots, "slot"), counted(bound.walk.moves, "hop"),
                     enumerate(links, most_named));
}

document::value links_of(const inequality& bound, const topology& graph) {
  document::value links = document::value::array();
  const auto add = [&](node_id sender, node_id listener) {
    links.push_back(document::value::array({graph.names[sender], graph.names[listener]}));
  };
  for (const arc each : bound.links)
    add(each.sender, each.listener);
  if (bound.kind == lineage::slip::tail)
    for (node_id sender = 0; sender < graph.size(); ++sender)
      for (const node_id listener : graph.listeners_of(sender))
        add(sender, listener);
  return links;
}

bool holds(const inequality& bound, const timing& time) {
  const parameters<wide> values{
      .k0 = time.k0, .g = time.guard, .t = time.tail, .min = time.min, .max = time.max};
  const auto [left, right] = values.sides(bound.kind, bound.walk.slots, bound.walk.moves);
  return left < right;
}

void add_inequalities(protocol::answer& result, std::span<const inequality> all, const configuration& config,
                      bool has_timing) {
  document::result& out = result.shown;
  const std::vector<std::string> names = names_of(all);
  document::passage listing;
  std::string file =
      fmt::format("// Sufficient for one network with its slots and faults, in a frame of {}.\n",
                  counted(config.time.frame, "slot"));
  std::vector<std::string> failing;
  for (std::size_t k = 0; k < all.size(); ++k) {
    const std::string formula = formula_of(all[k]);
    const std::string statement = fmt::format("assume {}: {};", names[k], formula);
    listing.add(statement).add("// " + origin_of(all[k], config.graph()), 1);
    file += statement + "\n";
    if (has_timing && !holds(all[k], config.time))
      failing.push_back(names[k]);
    if (!out.wanted.data)
      continue;
    document::value entry{
        {"name", names[k]}, {"formula", formula}, {"links", links_of(all[k], config.graph())}};
    if (has_timing)
      entry["holds"] = holds(all[k], config.time);
    out.data()["constraints"].push_back(std::move(entry));
  }
  out.add(std::move(listing));
  result.files["out"] = [file] { return file; };
  document::passage meaning;
  meaning.add("They hold with 0 < min <= max, g >= 1, t >= 1 and g + t + 2 <= k0. They need not be "
              "necessary: where one "
              "fails, 'check' decides.");
  if (config.time.mixed)
    meaning.add("The crystals differ, so min and max are the extremes of all.");
  if (has_timing && failing.empty())
    meaning.add("The given timing meets them all.");
  else if (has_timing)
    meaning.add(fmt::format("The given timing fails {}.", enumerate(failing)));
  out.add(std::move(meaning));
}

protocol::answer derive(const protocol::request& asked) {
  settings given = asked.given;
  const bool has_timing = fill_in(given);
  notes remarks;
  configuration config = resolve_timing(given, resolve_layout(given, remarks), remarks);
  timing judged = config.time;
  if (!has_timing) // Only the frame and the slots matter.
    judged = {
        .frame = judged.frame, .active = judged.active, .k0 = 4, .guard = 1, .tail = 1, .min = 1, .max = 1};
  if (const std::optional<std::string> rule = broken_rule(judged, *config.net))
    throw input_error("{}", *rule);

  std::optional<std::vector<inequality>> all = inequalities_of(config, asked.limits);
  const verdict answer = all ? verdict::safe : verdict::unsafe;
  protocol::answer result{.shown = document::result("constraints", asked.wanted),
                          .ends_in = protocol::status_of(answer)};
  document::result& out = result.shown;
  out.mood = protocol::tone_of(answer);
  out.data() = {{"sufficient", all.has_value()},
                {"frame", config.time.frame},
                {"constraints", document::value::array()}};
  const topology& graph = config.graph();
  out.add_fact("Network", fmt::format("{}: {}, {}", graph.description(), counted(graph.size(), "node"),
                                      counted(graph.link_count(), "link")));
  out.add_fact("Frame", counted(config.time.frame, "slot"));
  protocol::add_assumptions(out, assumptions_of(config), remarks);
  if (!all) {
    out.headline = "No constraints are sufficient: with these slots and faults the network can split. See "
                   "'solve slots'.";
    return result;
  }
  drop_implied(*all, asked.limits);
  out.headline = fmt::format(
      "{} in min, max, g, t and k0 are together sufficient for these links, slots, frame and faults.",
      counted(std::ssize(*all), "constraint"));
  add_inequalities(result, *all, config, has_timing);
  return result;
}

} // namespace

protocol::design_task task() {
  return {.name = "constraints",
          .flags = {{.name = "out",
                     .value = "FILE.proof",
                     .help = "write them as assumptions, for --constraint or a proof"}},
          .run = derive};
}

} // namespace tdmacheck::gmac::derived
