#include "explore/discrete_cycles.hpp"

#include "explore/components.hpp"
#include "explore/search.hpp"
#include "explore/state_codec.hpp"

#include <set>

namespace tdmacheck::explore {

std::optional<statistics> rule_out_discretely(const model::network& net, const model::persistence& rules,
                                              search_options options, const budget& limits) {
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
    for (const stepper::move& m : steps.moves())
      if (zone::dbm(z).constrain(steps.guard(m))) {
        steps.fire(m);
        arcs.emplace_back(here, id_of(steps));
        steps.state().undo();
      }
    return std::nullopt;
  };
  options.want_run = false;
  options.max_visited = std::min<std::uint64_t>(options.max_visited, 300'000);
  const outcome done =
      search(net, {inspect, {rules.stay, *rules.start}, precision::bisimulation}, options, limits);
  if (done.kind != outcome::end::exhausted)
    return std::nullopt;

  const auto nodes = static_cast<std::uint32_t>(ids.size());
  const std::vector<bool> reached = reachable_from(std::move(starts), nodes, arcs);
  const std::vector<std::uint32_t> component = strong_components(nodes, arcs);
  if (std::ranges::any_of(ends, [&](std::uint32_t node) { return reached[node]; }) ||
      std::ranges::any_of(
          arcs, [&](arc a) { return reached[a.first] && component[a.first] == component[a.second]; }))
    return std::nullopt;
  return done.counts;
}

} // namespace tdmacheck::explore
