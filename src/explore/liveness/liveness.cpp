#include "explore/liveness/liveness.hpp"

#include "explore/liveness/discrete_cycles.hpp"
#include "explore/liveness/persistence_search.hpp"
#include "explore/reach/search.hpp"
#include "model/clocks.hpp"

namespace tdmacheck::explore {
namespace {

/// It precedes the graph of the discrete states, which finds no run, however near it is.
outcome search_briefly(const model::network& net, const model::persistence& rules, search_options options,
                       const budget& limits) {
  constexpr std::uint64_t most_zones = 500;
  if (options.states_by == order::automatic)
    options.states_by = order::breadth;
  return search_persistence(net, rules, options, most_zones, limits);
}

} // namespace

outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits) {
  model::refuse_stopwatches(net, "liveness");
  // Without a start, the search keeps to the states in which the condition holds, which may be few.
  if (!rules.start)
    return search_persistence(net, rules, options, options.max_visited, limits);

  outcome brief = search_briefly(net, rules, options, limits);
  if (brief.kind != outcome::end::unknown)
    return brief;
  discrete_proofs proofs = rule_out_discretely(net, {&rules, 1}, options, limits);
  add_earlier(proofs.counts, brief.counts);
  if (proofs.is_ruled_out.front())
    return {.kind = outcome::end::exhausted, .counts = proofs.counts};
  outcome done = search_persistence(net, rules, options, options.max_visited, limits);
  add_earlier(done.counts, proofs.counts);
  return done;
}

std::vector<std::optional<zone_counts>> rule_out_each(const model::network& net,
                                                      std::span<const model::persistence> wanted,
                                                      search_options options, const budget& limits) {
  model::refuse_stopwatches(net, "liveness");
  options.want_run = false;
  std::vector<std::optional<zone_counts>> results(wanted.size());
  std::vector<model::persistence> open;
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    const outcome brief = search_briefly(net, wanted[k], options, limits);
    if (brief.kind == outcome::end::exhausted) {
      results[k] = brief.counts;
    } else if (brief.kind == outcome::end::unknown) {
      open.push_back(wanted[k]);
      places.push_back(k);
    }
  }
  if (open.size() < 2)
    return results;
  const discrete_proofs proofs = rule_out_discretely(net, open, options, limits);
  for (std::size_t k = 0; k < open.size(); ++k)
    if (proofs.is_ruled_out[k])
      results[places[k]] = proofs.counts;
  return results;
}

} // namespace tdmacheck::explore
