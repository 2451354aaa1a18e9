#include "protocols/gmac/automata/zone_engine.hpp"

#include "explore/reach/search.hpp"
#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/runs/replay.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac {
namespace {

using end = explore::outcome::end;

model::channel_id first_channel(const model::network& net, std::string_view name) {
  return std::ranges::find(net.channel_names, name, &model::object::name)->first;
}

/// The listeners whose synchronisers take part in a message, and yet stay where they are.
std::vector<node_id> who_misses(const model::run::step& message, const model::network& net) {
  const auto first_synchroniser = static_cast<model::process_id>(
      std::ranges::find(net.processes, "Synchroniser(0)", &model::process::name) - net.processes.begin());
  std::vector<node_id> listeners;
  for (const model::participant who : message.edges) {
    const model::edge& taken = net.processes[who.process].edges[who.edge];
    if (who.process >= first_synchroniser && taken.source == taken.target)
      listeners.push_back(who.process - first_synchroniser);
  }
  return listeners;
}

/// Every transition of a shipped model is a broadcast on tick[i], start_message[i] or fail[i].
trace protocol_trace(const model::run& run, const model::network& net, const configuration& config) {
  assert(run.scale == 1);
  const model::channel_id first_tick = first_channel(net, "tick");
  const model::channel_id first_message = first_channel(net, "start_message");
  const node_id nodes = config.graph().size();
  trace detailed{config};
  duration now = 0;
  for (const model::run::step& taken : run.steps) {
    now += taken.delay;
    const model::participant sender = taken.edges.at(0);
    const auto channel = static_cast<model::channel_id>(
        net.code.constant(net.processes[sender.process].edges[sender.edge].channel).value());
    if (channel - first_tick < nodes)
      detailed.steps.push_back({.time = now, .node = channel - first_tick, .count = 1});
    else if (channel - first_message < nodes)
      detailed.steps.push_back(
          {.time = now, .node = channel - first_message, .lost = who_misses(taken, net)});
    else
      detailed.steps.push_back({.time = now, .node = channel - first_channel(net, "fail"), .fails = true});
  }
  return compacted(detailed);
}

} // namespace

check_result check_on_zones(const configuration& config, const explore::search_options& options,
                            const budget& limits) try {
  const protocol::model_file& shipped = shipped_model_for(config);
  const protocol::automata configured = automata_of(config, shipped);
  model::instance system(shipped.resolved, configured.constants, limits);
  const model::formula broken = protocol::violation(system, configured.invariant, shipped.text.name);
  const explore::outcome found = explore::reach(system.net(), broken, options, limits);
  check_result result{.used = protocol::engine::zones, .basis = found.reason, .zones = found.counts};
  if (found.kind == end::exhausted) {
    result.answer = verdict::safe;
    result.basis = "the whole zone graph, in which no state breaks the invariant";
  } else if (found.kind == end::found) {
    result.counterexample = protocol_trace(found.run, system.net(), config);
    if (const std::string rejection = replay(*result.counterexample).rejection; !rejection.empty())
      throw std::logic_error("the zone engine's run does not replay: " + rejection);
    result.answer = verdict::unsafe;
    result.basis = "a run from the zone graph, replayed";
  }
  return result;
} catch (const limit_reached& limit) {
  return {.used = protocol::engine::zones, .basis = limit.what(), .zones = explore::zone_counts{}};
}

} // namespace tdmacheck::gmac
