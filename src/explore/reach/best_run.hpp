#pragma once

#include "explore/outcome.hpp"
#include "model/instance.hpp"

namespace tdmacheck::explore {

/// A run to `goal`, or to a fault, with the fewest transitions. There must be such a run.
outcome shortest_run(const model::network& net, const model::formula& goal, search_options options,
                     const budget& limits);

struct fastest_outcome {
  outcome done;
  /// Set if runs come ever closer to this time, and none takes it. The run then takes less than one unit
  /// more.
  std::optional<std::int64_t> infimum{};
};

/// A run to `goal` that takes the least time. `known` is some run to it. It adds a clock to `system`.
fastest_outcome fastest_run(model::instance& system, const model::formula& goal, const model::run& known,
                            const search_options& options, const budget& limits);

} // namespace tdmacheck::explore
