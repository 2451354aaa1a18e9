#pragma once

#include "explore/outcome.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Decides on the zone graph whether there is such a run. It ends in `unknown` if that takes more than about
/// `most_zones`; those that lead to the trace of a run that was found do not count.
outcome search_persistence(const model::network& net, const model::persistence& rules,
                           const search_options& options, std::uint64_t most_zones, const budget& limits);

} // namespace tdmacheck::explore
