#pragma once

#include "explore/liveness/zone_graph.hpp"
#include "explore/outcome.hpp"

namespace tdmacheck::explore {

/// A path of the zone graph that ends in a cycle or, without one, where a run may end.
struct lasso {
  /// The locations and integers with which it begins.
  std::vector<std::int64_t> memory{};
  std::vector<leg> stem{};
  std::vector<timed_edge> cycle{};
};

/// True only if some valuation of `z` can follow the cycle for ever. It gives up after a few rounds.
bool surely_repeats(const std::vector<timed_edge>& cycle, const zone::dbm& z, const budget& limits);

/// The valuations with which the lasso can begin and never get stuck, if there are any.
std::optional<zone::dbm> starts_of(const lasso& found, std::size_t clocks, const budget& limits);

/// `result.path` leads to where the lasso begins. Its cycle is unrolled until a region repeats.
void set_run(outcome& result, const lasso& found, const model::network& net, const model::formula& stay,
             const budget& limits);

} // namespace tdmacheck::explore
