#pragma once

#include "replay/model_trace.hpp"
#include "replay/simulator.hpp"
#include "support/numbers.hpp"

namespace tdmacheck::replay {

/// A run with its values. Only the first state is whole; the steps hold the differences.
struct model_replay {
  /// Of a variable's cell, or of a clock.
  struct change {
    std::uint32_t id;
    std::int64_t before;
    std::int64_t after;
  };
  struct step {
    /// After the delay.
    wide time = 0;
    std::int64_t delay = 0;
    /// The sender comes first. There are none if only time passes.
    simulator::transition edges{};
    std::optional<model::channel_id> channel{};
    std::vector<change> variables{};
    std::vector<change> clocks{};
    /// A run-time error stopped the transition, so nobody has moved.
    bool fails = false;
    /// The clocks that stood still during the delay.
    std::vector<std::uint32_t> stopped{};
  };

  bool valid = false;
  /// What the run shows, or why it is rejected.
  std::string conclusion;
  std::vector<step> steps;
  /// On one line, with every element of an array by its name. Empty if a step is rejected.
  std::string final_state;
  /// The step, counted from 0, with which the repeated part begins.
  std::optional<std::size_t> loop;
  /// It bears its query out, and violates nothing.
  bool is_witness = false;

  std::shared_ptr<const model::network> net;
  /// Times and clocks count in units of 1/scale.
  std::int64_t scale = 1;
  /// Unset if the run has no legal beginning.
  std::optional<simulator::state> first_state;
  /// By cell and by clock: whether the property may read it.
  std::vector<bool> reads_cell;
  std::vector<bool> reads_clock;
};

/// Re-runs a trace on its model with concrete clock values, and checks that it shows what it claims.
model_replay replay(const model_trace& trace, const budget& limits);
/// The same for whoever has the trace's model `resolved` already.
model_replay replay(const model_trace& trace, const language::typed::document& resolved,
                    const budget& limits);

/// As a decimal if a short one is exact, and otherwise as a fraction.
std::string time_text(wide time, std::int64_t scale);

} // namespace tdmacheck::replay
