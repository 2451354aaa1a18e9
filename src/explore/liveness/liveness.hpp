#pragma once

#include "explore/outcome.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Is there such a run? One that is found has exact delays, and its loop ends in the region it began in.
outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits);

/// Tries to show that there are no such runs, with one search of the reachable states for all. Gives the
/// counts of each proof, and nothing where `persist` has to decide.
std::vector<std::optional<zone_counts>> rule_out_each(const model::network& net,
                                                      std::span<const model::persistence> wanted,
                                                      search_options options, const budget& limits);

} // namespace tdmacheck::explore
