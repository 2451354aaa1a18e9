#include "protocols/tsch/automata/zone_engine.hpp"

#include "explore/reach/search.hpp"
#include "protocols/tsch/automata/automata.hpp"
#include "protocols/tsch/runs/violation.hpp"
#include "support/text.hpp"

namespace tdmacheck::tsch {
namespace {

using end = explore::outcome::end;

/// What the edge's `select` chose, by name.
std::map<std::string, std::int64_t> choices_of(const model::edge& taken) {
  std::map<std::string, std::int64_t> choices;
  for (const std::string& choice : split(taken.selection, ",")) {
    const std::vector<std::string> sides = split(choice, "=");
    choices.emplace(sides.at(0), parse_integer(sides.at(1)).value());
  }
  return choices;
}

/// What an edge of tsch.xta selects tells what it does. The first process is Slots, which draws the root's
/// drift as it begins a slot; the nodes follow.
trace protocol_trace(const model::run& run, const model::network& net, const configuration& config) {
  const duration unit = offset_unit(config);
  trace result{.config = config};
  std::vector<duration> drifts(config.graph().size());
  slots slot = -1;
  for (const model::run::step& step : run.steps)
    for (const model::participant who : step.edges) {
      const auto chosen = choices_of(net.processes[who.process].edges[who.edge]);
      const auto node_at = [&](const char* name) { return static_cast<node_id>(chosen.at(name)); };
      const node_id node = who.process == 0 ? config.net->root : who.process - 1;
      if (chosen.contains("d")) {
        if (node == config.net->root)
          ++slot;
        const duration drift = chosen.at("d") * unit;
        if (std::exchange(drifts[node], drift) != drift)
          result.drifts.push_back({.slot = slot, .node = node, .each_slot = drift});
      } else if (chosen.contains("s")) {
        result.corrections.push_back({.slot = slot,
                                      .node = node,
                                      .source = node_at("s"),
                                      .error = chosen.at("e") * unit,
                                      .clamped = chosen.contains("sign")});
      } else if (chosen.contains("j")) {
        result.miss = {.slot = slot + 1, .sender = node_at("i"), .listener = node_at("j")};
      }
    }
  return result;
}

} // namespace

protocol::finding check_on_zones(const configuration& config, const explore::search_options& options,
                                 const budget& limits) {
  const protocol::automata configured = automata_of(config);
  protocol::finding result{.used = protocol::engine::zones, .zones = explore::zone_counts{}};
  try {
    model::instance system(shipped_model().resolved, configured.constants, limits);
    const model::formula broken =
        protocol::violation(system, configured.invariant, shipped_model().text.name);
    const explore::outcome found = explore::reach(system.net(), broken, options, limits);
    result.zones = found.counts;
    result.basis = found.reason;
    if (found.kind == end::exhausted) {
      result.answer = verdict::safe;
      result.basis = "the whole zone graph, in which no frame is missed";
    } else if (found.kind == end::found) {
      result.run = std::make_shared<violation>(protocol_trace(found.run, system.net(), config), limits);
      result.answer = verdict::unsafe;
      result.basis = "a run from the zone graph, replayed";
    }
  } catch (const limit_reached& limit) {
    result.basis = limit.what();
  }
  return result;
}

} // namespace tdmacheck::tsch
