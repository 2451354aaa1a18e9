#include "analysis/zone_engine.hpp"

#include "explore/search.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"
#include "tdma/replay.hpp"

#include <algorithm>

namespace tdmacheck::analysis {
namespace {

/// Every transition of the shipped model is a broadcast on tick[i] or start_message[i].
tdma::trace protocol_trace(const model::run& run, const model::network& net,
                           const tdma::configuration& config) {
  const model::channel_id ticks = std::ranges::find(net.channel_names, "tick", &model::object::name)->first;
  const model::channel_id messages =
      std::ranges::find(net.channel_names, "start_message", &model::object::name)->first;
  tdma::trace detailed{config};
  tdma::duration now = 0;
  for (const model::run::step& s : run.steps) {
    now += s.delay;
    const model::participant sender = s.edges.at(0);
    const auto channel = static_cast<model::channel_id>(
        net.code.constant(net.processes[sender.process].edges[sender.edge].channel).value());
    const bool is_tick = channel - ticks < config.graph().size();
    detailed.steps.push_back({now, channel - (is_tick ? ticks : messages), is_tick ? 1 : 0});
  }
  return tdma::compacted(detailed);
}

} // namespace

model::constants constants_of(const tdma::configuration& config) {
  const tdma::topology& graph = config.graph();
  if (graph.size() > max_zone_nodes)
    throw input_error("the network has {}, and the limit of the timed-automata model is {}",
                      counted(graph.size(), "node"), with_thousands(max_zone_nodes));
  std::vector<std::int64_t> links(std::size_t{graph.size()} * graph.size());
  for (tdma::node_id i = 0; i < graph.size(); ++i)
    for (const tdma::node_id j : graph.neighbours[i])
      links[std::size_t{i} * graph.size() + j] = 1;
  const tdma::timing& time = config.time;
  return {{"N", {graph.size()}},    {"C", {time.frame}},       {"n", {time.active}}, {"k0", {time.k0}},
          {"g", {time.guard}},      {"t", {time.tail}},        {"min", {time.min}},  {"max", {time.max}},
          {"tsn", config.net->tsn}, {"link", std::move(links)}};
}

check_result check_on_zones(const tdma::configuration& config, const protocol_model& protocol,
                            const explore::search_options& options, const budget& limits) {
  using end = explore::outcome::end;
  check_result result{.config = config, .used = engine::zones, .zones = explore::statistics{}};
  try {
    const model::constants constants = constants_of(config);
    model::instance instance(protocol.written, constants, limits);
    const language::syntax::query invariant =
        language::read_query({"the invariant, on " + protocol.text.name, std::string(gmac_invariant)});
    const model::formula broken = instance.predicate(invariant.operands[0], true);
    const explore::outcome found = explore::reach(instance.net(), broken, options, limits);
    result.zones = found.counts;
    result.basis = found.kind == end::exhausted
                       ? "the whole zone graph, in which no state breaks the invariant"
                       : found.reason;
    if (found.kind == end::exhausted)
      result.answer = verdict::safe;
    if (found.kind == end::exhausted || found.kind == end::unknown)
      return result;

    std::string rejection;
    if (protocol.edited) {
      result.model_run = {protocol.text,
                          constants,
                          {property::form::query, {"the invariant", std::string(gmac_invariant)}},
                          found.kind == end::fault};
      result.model_run->set_run(found.run, instance.net());
      result.model_story = replay(*result.model_run, limits);
      rejection = result.model_story->valid ? "" : result.model_story->conclusion;
    } else {
      result.counterexample = protocol_trace(found.run, instance.net(), config);
      rejection = tdma::replay(*result.counterexample).rejection;
    }
    if (!rejection.empty())
      throw std::logic_error("the zone engine's run does not replay: " + rejection);
    if (found.kind == end::found) {
      result.answer = verdict::unsafe;
      result.basis = "a run from the zone graph, replayed";
    }
  } catch (const limit_reached& limit) {
    result.basis = limit.what();
    result.model_run.reset();
  }
  return result;
}

} // namespace tdmacheck::analysis
