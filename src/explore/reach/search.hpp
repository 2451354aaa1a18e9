#pragma once

#include "explore/outcome.hpp"
#include "explore/reduce/abstraction.hpp"
#include "explore/semantics/predicates.hpp"
#include "explore/semantics/stepper.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// Looks at a reachable zone, with the stepper in its discrete state and its moves listed. It ends the
/// search by returning constraints that some valuation of the zone meets.
using inspector = std::function<std::optional<conjunction>(stepper&, const zone::dbm&)>;

struct question {
  inspector inspect;
  /// Every formula that `inspect` evaluates on clocks.
  std::vector<model::formula> observed{};
  precision needs = precision::simulation;
  /// `inspect` changes nothing, so threads may call it at once.
  bool is_pure = false;
  /// If it is set, a state's zones get no successors unless one of them passes it.
  std::function<bool(const zone::dbm&)> is_worth_expanding{};
  /// Something is known to be found, and its path is to have the fewest transitions.
  bool by_levels = false;
};

/// Explores the zone graph, dropping each zone that another includes. With stopwatches the zones hold more
/// than is reachable, and what is found in them counts only with a real run.
outcome search(const model::network& net, const question& asked, const search_options& options,
               const budget& limits);

/// Runs `attempt` in the narrowest width in which no bound overflows. A limit ends it in `unknown`.
outcome in_some_width(const model::network& net, const abstraction& abstract, const search_options& options,
                      const std::function<void(const zone::space&, outcome&)>& attempt);

/// Is a state reachable in which `goal` holds?
outcome reach(const model::network& net, const model::formula& goal, const search_options& options,
              const budget& limits);

} // namespace tdmacheck::explore
