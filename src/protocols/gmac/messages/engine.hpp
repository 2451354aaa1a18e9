#pragma once

#include "protocols/gmac/messages/bounds.hpp"
#include "protocols/gmac/runs/trace.hpp"
#include "support/budget.hpp"
#include "support/verdict.hpp"

namespace tdmacheck::gmac::lineage {

/// Which other guards the cause of an `unsafe` makes unsafe too.
struct guards_affected {
  bool smaller = false;
  bool larger = false;
};

struct decision {
  verdict answer = verdict::unknown;
  /// What established the verdict, or why there is none.
  std::string basis{};
  /// With `unsafe`. It has been replayed.
  std::optional<trace> counterexample{};
  guards_affected affects{};
};

/// Decides a configuration of the shipped protocol message by message; docs/method.md has the argument. A run
/// of `most_listed` steps or more is given by its clocks.
decision decide(const configuration& config, const budget& limits,
                std::size_t most_listed = max_listed_steps);

} // namespace tdmacheck::gmac::lineage
