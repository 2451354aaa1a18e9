#pragma once

#include "protocols/gmac/slots/problem.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac::lineage {

/// The counts of slots at which to look for the trade between slots and guard.
struct ladder {
  /// They rise from the fewest for which a collision-free assignment was found, and stay below the count of
  /// nodes.
  std::vector<slot> rungs{};
  /// That assignment, if there are rungs.
  std::vector<slot> first{};
};

/// It does not depend on the slots that `problem` has available, which it changes.
ladder ladder_for(slot_problem& problem, std::uint64_t seed, const budget& limits);

} // namespace tdmacheck::gmac::lineage
