#pragma once

#include "explore/outcome.hpp"
#include "explore/reduce/abstraction.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// A cheap proof that there is no persistent run from `rules.start`: not even the graph of the discrete
/// states, with each transition that some reachable valuation allows, has one. Subsumption and merging do
/// that graph no harm. Gives nothing if it has a candidate, or is too large to be worth a try.
std::optional<zone_counts> rule_out_discretely(const model::network& net, const abstraction& abstract,
                                               const model::persistence& rules, search_options options,
                                               const budget& limits);

} // namespace tdmacheck::explore
