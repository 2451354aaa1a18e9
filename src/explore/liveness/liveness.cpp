#include "explore/liveness/liveness.hpp"

#include "explore/liveness/discrete_cycles.hpp"
#include "explore/liveness/persistence_search.hpp"
#include "model/clocks.hpp"

namespace tdmacheck::explore {

// A short search comes first, since the graph of the discrete states finds no run, however near it is.
std::vector<outcome> persist_cheaply(const model::network& net, std::span<const model::persistence> wanted,
                                     const search_options& options, const budget& limits) {
  constexpr std::uint64_t short_search_zones = 500;
  model::refuse_stopwatches(net, "liveness");
  search_options nearest_first = options;
  if (options.states_by == order::automatic)
    nearest_first.states_by = order::breadth;
  std::vector<outcome> results;
  std::vector<model::persistence> open;
  for (const model::persistence& rules : wanted) {
    results.push_back(search_persistence(net, rules, nearest_first, short_search_zones, limits));
    if (results.back().kind == outcome::end::unknown)
      open.push_back(rules);
  }
  const discrete_proofs proofs = rule_out_discretely(net, open, options, limits);
  std::size_t k = 0;
  for (outcome& result : results) {
    if (result.kind != outcome::end::unknown)
      continue;
    add_earlier(result.counts, proofs.counts);
    if (proofs.is_ruled_out[k++])
      result = {.kind = outcome::end::exhausted, .counts = result.counts};
  }
  return results;
}

outcome persist_in_full(const model::network& net, const model::persistence& rules,
                        const search_options& options, const budget& limits) {
  model::refuse_stopwatches(net, "liveness");
  return search_persistence(net, rules, options, options.max_visited, limits);
}

// Without a start, the search keeps to the states in which the condition holds, which may be few.
outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits) {
  if (!rules.start)
    return persist_in_full(net, rules, options, limits);
  outcome cheap = std::move(persist_cheaply(net, {&rules, 1}, options, limits).front());
  if (cheap.kind != outcome::end::unknown)
    return cheap;
  outcome done = persist_in_full(net, rules, options, limits);
  add_earlier(done.counts, cheap.counts);
  return done;
}

} // namespace tdmacheck::explore
