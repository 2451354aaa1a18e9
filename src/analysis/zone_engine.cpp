#include "analysis/zone_engine.hpp"

#include "analysis/activity.hpp"
#include "explore/liveness/time_lock.hpp"
#include "explore/reach/search.hpp"
#include "language/priorities.hpp"
#include "language/uppaal/reader.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::analysis {
namespace {

/// Every transition of the shipped model is a broadcast on tick[i] or start_message[i].
gmac::trace protocol_trace(const model::run& run, const model::network& net,
                           const gmac::configuration& config) {
  const model::channel_id ticks = std::ranges::find(net.channel_names, "tick", &model::object::name)->first;
  const model::channel_id messages =
      std::ranges::find(net.channel_names, "start_message", &model::object::name)->first;
  gmac::trace detailed{config};
  gmac::duration now = 0;
  for (const model::run::step& s : run.steps) {
    now += s.delay;
    const model::participant sender = s.edges.at(0);
    const auto channel = static_cast<model::channel_id>(
        net.code.constant(net.processes[sender.process].edges[sender.edge].channel).value());
    const bool is_tick = channel - ticks < config.graph().size();
    detailed.steps.push_back({now, channel - (is_tick ? ticks : messages), is_tick ? 1 : 0});
  }
  return gmac::compacted(detailed);
}

class zone_check {
public:
  zone_check(const gmac::configuration& config, const protocol_model& protocol,
             const explore::search_options& options, const budget& limits)
      : config_(config), protocol_(protocol), options_(options), limits_(limits),
        constants_(constants_of(config)), result_{.config = config,
                                                  .used = engine::zones,
                                                  .zones = explore::statistics{}} {
    if (protocol.edited)
      result_.edited_model = protocol.text.name;
  }

  check_result run() && {
    try {
      model::instance instance(protocol_.resolved, constants_, limits_);
      const language::syntax::query invariant =
          language::read_query({"the invariant, on " + protocol_.text.name, std::string(gmac_invariant)});
      const model::formula broken = instance.predicate(invariant.operands[0], true);
      if (protocol_.edited)
        check_edited(instance, broken);
      else
        check_shipped(instance.net(), broken);
    } catch (const limit_reached& limit) {
      result_.basis = limit.what();
      result_.model_run.reset();
    }
    return std::move(result_);
  }

private:
  using end = explore::outcome::end;

  static constexpr std::string_view no_violation =
      "the whole zone graph, in which no state breaks the invariant";
  static constexpr std::string_view replayed_run = "a run from the zone graph, replayed";

  void conclude(verdict answer, std::string_view basis) {
    result_.answer = answer;
    result_.basis = basis;
  }

  [[noreturn]] static void disown_run(const std::string& rejection) {
    throw std::logic_error("the zone engine's run does not replay: " + rejection);
  }

  void check_shipped(const model::network& net, const model::formula& broken) {
    const explore::outcome found = explore::reach(net, broken, options_, limits_);
    result_.zones = found.counts;
    if (found.kind == end::exhausted)
      return conclude(verdict::safe, no_violation);
    if (found.kind != end::found)
      return conclude(verdict::unknown, found.reason);
    result_.counterexample = protocol_trace(found.run, net, config_);
    if (const std::string rejection = gmac::replay(*result_.counterexample).rejection; !rejection.empty())
      disown_run(rejection);
    conclude(verdict::unsafe, replayed_run);
  }

  /// Concludes from a search that found a run against `asked`, a run-time error, or a limit.
  void conclude_from(const explore::outcome& found, const property& asked, const model::network& net) {
    if (found.kind == end::unknown)
      return conclude(verdict::unknown, found.reason);
    result_.model_run = {protocol_.text, constants_, asked, found.kind == end::fault};
    result_.model_run->set_run(found.run, net);
    result_.model_story = replay::replay(*result_.model_run, limits_);
    if (!result_.model_story->valid)
      disown_run(result_.model_story->conclusion);
    if (found.kind == end::fault)
      return conclude(verdict::unknown, found.reason);
    conclude(verdict::unsafe, replayed_run);
  }

  void check_edited(model::instance& instance, const model::formula& broken) {
    activity seen(instance, config_);
    const model::network& net = instance.net();
    const auto inspect = [&](explore::stepper& steps, const zone::dbm& z) {
      seen.observe(steps.state());
      return explore::meet(z, broken, steps);
    };
    const explore::outcome found =
        explore::search(net, {.inspect = inspect, .observed = {broken}, .is_pure = true}, options_, limits_);
    result_.zones = found.counts;
    if (found.kind == end::exhausted)
      return rule_out_vacuity(net, seen.what_never_happens());
    const language::source invariant{"the invariant", std::string(gmac_invariant)};
    conclude_from(found, {.kind = property::form::query, .text = invariant}, net);
  }

  /// A time-lock comes first, because it is a cause, and has a run to show.
  void rule_out_vacuity(const model::network& net, const std::optional<std::string>& inactivity) {
    const explore::outcome lock = explore::find_time_lock(net, options_, limits_);
    if (lock.kind == end::found) {
      conclude_from(lock, {.kind = property::form::time_lock}, net);
      result_.vacuous = vacuity::time_lock;
      if (inactivity)
        result_.basis += "; also, " + *inactivity;
    } else if (inactivity) {
      conclude(verdict::unknown, *inactivity);
      result_.vacuous = vacuity::inactive;
    } else if (lock.kind == end::exhausted) {
      conclude(verdict::safe, fmt::format("{}; time can always pass, and every node can send", no_violation));
    } else {
      conclude(verdict::unknown,
               "no state breaks the invariant, but whether time can stop is not known: " + lock.reason);
    }
  }

  const gmac::configuration& config_;
  const protocol_model& protocol_;
  const explore::search_options& options_;
  const budget& limits_;
  model::constants constants_;
  check_result result_;
};

} // namespace

model::constants constants_without_links(const gmac::configuration& config) {
  const gmac::topology& graph = config.graph();
  if (graph.size() > max_zone_nodes)
    throw input_error("the network has {}, and the limit of the timed-automata model is {}",
                      counted(graph.size(), "node"), with_thousands(max_zone_nodes));
  const gmac::timing& time = config.time;
  return {{"N", {graph.size()}}, {"C", {time.frame}}, {"n", {time.active}},
          {"k0", {time.k0}},     {"g", {time.guard}}, {"t", {time.tail}},
          {"min", {time.min}},   {"max", {time.max}}, {"tsn", config.net->tsn}};
}

model::constants constants_of(const gmac::configuration& config) {
  model::constants constants = constants_without_links(config);
  const gmac::topology& graph = config.graph();
  std::vector<std::int64_t> links(std::size_t{graph.size()} * graph.size());
  for (gmac::node_id i = 0; i < graph.size(); ++i)
    for (const gmac::node_id j : graph.neighbours[i])
      links[std::size_t{i} * graph.size() + j] = 1;
  constants["link"] = std::move(links);
  return constants;
}

check_result check_on_zones(const gmac::configuration& config, const protocol_model& protocol,
                            const explore::search_options& options, const budget& limits) {
  if (const auto* order = language::priorities_without_default(protocol.resolved))
    language::refuse_missing_default(*order);
  return zone_check(config, protocol, options, limits).run();
}

} // namespace tdmacheck::analysis
