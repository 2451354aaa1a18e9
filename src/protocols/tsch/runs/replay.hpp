#pragma once

#include "protocols/tsch/runs/trace.hpp"
#include "support/budget.hpp"

namespace tdmacheck::tsch {

struct replay_result {
  /// Why the trace is not a run of the model that ends in its missed frame. Empty if it is one.
  std::string rejection{};
  /// The sender's offset less the listener's at the miss, if every step is legal.
  std::optional<wide> offset{};

  [[nodiscard]] bool is_violation() const { return rejection.empty(); }
};

/// Holds a trace against the rules of the model. It uses neither the automata nor the engine, so that it can
/// judge them. Throws limit_reached at a limit.
replay_result replay(const trace& run, const budget& limits);

} // namespace tdmacheck::tsch
