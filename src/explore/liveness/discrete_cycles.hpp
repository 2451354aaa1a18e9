#pragma once

#include "explore/outcome.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

struct discrete_proofs {
  /// One for each kind of run that was asked for.
  std::vector<bool> is_ruled_out;
  zone_counts counts{};
};

/// Cheap proofs, from one search, that there are no such persistent runs: not even the graph of the discrete
/// states, with each transition that some reachable valuation allows, has one. Subsumption and merging do
/// that graph no harm. The search ends as soon as the graph has a candidate for each.
discrete_proofs rule_out_discretely(const model::network& net, std::span<const model::persistence> wanted,
                                    const search_options& options, const budget& limits);

} // namespace tdmacheck::explore
