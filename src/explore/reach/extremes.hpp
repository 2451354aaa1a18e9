#pragma once

#include "explore/outcome.hpp"
#include "model/instance.hpp"

namespace tdmacheck::explore {

struct extreme {
  enum class form : std::uint8_t { no_state, attained, approached, unbounded };
  form kind = form::no_state;
  /// With `unbounded`, a value that is passed.
  std::int64_t value = 0;
};

/// The supremum or infimum of an integer or a clock over the reachable states in which `where` holds. It is
/// valid if the outcome is `exhausted`.
std::pair<extreme, outcome> extreme_of(model::instance& system, const language::syntax::expression& where,
                                       const language::syntax::expression& quantity, bool supremum,
                                       const search_options& options, const budget& limits);

} // namespace tdmacheck::explore
