#include "protocols/gmac/automata/zone_engine.hpp"

#include "explore/reach/search.hpp"
#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/runs/replay.hpp"

#include <algorithm>

namespace tdmacheck::gmac {
namespace {

using end = explore::outcome::end;

model::channel_id first_channel(const model::network& net, std::string_view name) {
  return std::ranges::find(net.channel_names, name, &model::object::name)->first;
}

/// Every transition of the shipped model is a broadcast on tick[i] or start_message[i].
trace protocol_trace(const model::run& run, const model::network& net, const configuration& config) {
  const model::channel_id first_tick = first_channel(net, "tick");
  const model::channel_id first_message = first_channel(net, "start_message");
  trace detailed{config};
  duration now = 0;
  for (const model::run::step& taken : run.steps) {
    now += taken.delay;
    const model::participant sender = taken.edges.at(0);
    const auto channel = static_cast<model::channel_id>(
        net.code.constant(net.processes[sender.process].edges[sender.edge].channel).value());
    if (channel - first_tick < config.graph().size())
      detailed.steps.push_back({.time = now, .node = channel - first_tick, .count = 1});
    else
      detailed.steps.push_back({.time = now, .node = channel - first_message});
  }
  return compacted(detailed);
}

} // namespace

check_result check_on_zones(const configuration& config, const explore::search_options& options,
                            const budget& limits) try {
  const protocol::model_file& shipped = shipped_model();
  model::instance system(shipped.resolved, constants_of(config), limits);
  const model::formula broken = protocol::violation(system, std::string(invariant), shipped.text.name);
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
  return {.used = protocol::engine::zones, .basis = limit.what(), .zones = explore::statistics{}};
}

} // namespace tdmacheck::gmac
