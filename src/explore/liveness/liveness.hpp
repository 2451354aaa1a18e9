#pragma once

#include "explore/outcome.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Is there such a run? One that is found has exact delays, and its loop ends in the region it began in.
outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits);

/// The first half of `persist`, for several kinds of run, which share one search of the reachable states.
/// What it leaves open is `unknown`.
std::vector<outcome> persist_cheaply(const model::network& net, std::span<const model::persistence> wanted,
                                     const search_options& options, const budget& limits);
/// The second half, which needs nothing of the first.
outcome persist_in_full(const model::network& net, const model::persistence& rules,
                        const search_options& options, const budget& limits);

} // namespace tdmacheck::explore
