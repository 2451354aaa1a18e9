#pragma once

#include "explore/outcome.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Looks for a time-lock: a reachable state from which time diverges on no run. The run that it finds ends in
/// a state from which not even one unit of time can pass; every time-lock leads to such a state.
/// The network must be free of run-time errors.
outcome find_time_lock(const model::network& net, const search_options& options, const budget& limits);

} // namespace tdmacheck::explore
