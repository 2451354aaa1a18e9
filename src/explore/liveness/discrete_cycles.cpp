#include "explore/liveness/discrete_cycles.hpp"

#include "explore/digraph.hpp"
#include "explore/reach/search.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/store/state_codec.hpp"

#include <cassert>
#include <set>

namespace tdmacheck::explore {

std::optional<zone_counts> rule_out_discretely(const model::network& net, const abstraction& abstract,
                                               const model::persistence& rules, search_options options,
                                               const budget& limits) {
  constexpr std::uint64_t most_zones = 300'000;
  assert(rules.start);
  const state_codec codec(net.code);
  std::map<state_key, std::uint32_t> ids;
  const auto id_of = [&](stepper& steps) {
    return ids.try_emplace(codec.encode(steps.state()), ids.size()).first->second;
  };
  std::vector<arc> arcs;
  std::vector<std::uint32_t> starts;
  std::set<std::uint32_t> ends;
  const auto inspect = [&](stepper& steps, const zone::dbm& z) {
    if (!meet(z, rules.stay, steps))
      return std::nullopt;
    const std::uint32_t here = id_of(steps);
    if (meet(z, *rules.start, steps))
      starts.push_back(here);
    if (rules.may_end != model::persistence::ending::none &&
        (is_endless({}, steps) || !deadlock_in(steps, z)(true).empty()))
      ends.insert(here);
    successors(steps, abstract).for_each_transition({&z, 1}, [&](const transition&) {
      arcs.emplace_back(here, id_of(steps));
    });
    return std::nullopt;
  };
  options.want_run = false;
  options.max_visited = std::min<std::uint64_t>(options.max_visited, most_zones);
  const outcome done = search(
      net, {.inspect = inspect, .observed = {rules.stay, *rules.start}, .needs = precision::bisimulation},
      options, limits);
  if (done.kind != outcome::end::exhausted)
    return std::nullopt;

  const auto nodes = static_cast<std::uint32_t>(ids.size());
  const std::vector<bool> reached = reachable_from(starts, nodes, arcs);
  const std::vector<std::uint32_t> component = strong_components(nodes, arcs);
  const auto is_reached = [&](std::uint32_t node) { return reached[node]; };
  const auto closes_cycle = [&](arc a) {
    return reached[a.first] && component[a.first] == component[a.second];
  };
  if (std::ranges::any_of(ends, is_reached) || std::ranges::any_of(arcs, closes_cycle))
    return std::nullopt;
  return done.counts;
}

} // namespace tdmacheck::explore
