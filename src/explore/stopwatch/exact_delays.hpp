#pragma once

#include "explore/semantics/schedule.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

struct timing {
  /// Each leg is a step. Unset if no delays fit the path.
  std::optional<model::run> run{};
  /// If so, a leg in which no run that follows the path this far can stay. It is the path's length if only
  /// the guard of the last leg is known to be at fault.
  std::size_t impossible_leg = 0;
};

/// Delays for a path from the initial state on which clocks may stand still.
timing exact_delays(const std::vector<leg>& path, std::size_t clocks, const budget& limits);

} // namespace tdmacheck::explore
