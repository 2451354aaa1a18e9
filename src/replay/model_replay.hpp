#pragma once

#include "replay/model_trace.hpp"

namespace tdmacheck::replay {

struct model_replay {
  /// A step in the model's names.
  struct step {
    std::string time;
    std::string action;
    /// The variables that it changed.
    std::string changes;
  };

  bool valid = false;
  /// What the run shows, or why it is rejected.
  std::string conclusion;
  std::vector<step> steps;
  std::string final_state;
  /// The step, counted from 0, with which the repeated part begins.
  std::optional<std::size_t> loop;
};

/// Re-runs a trace on its model with concrete clock values, and checks that it shows what it claims.
model_replay replay(const model_trace& trace, const budget& limits);
/// The same for whoever has the trace's model `resolved` already.
model_replay replay(const model_trace& trace, const language::typed::document& resolved,
                    const budget& limits);

} // namespace tdmacheck::replay
