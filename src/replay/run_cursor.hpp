#pragma once

#include "replay/model_replay.hpp"

namespace tdmacheck::replay {

/// The states of a run, one after the other. A step costs only as much as it changes.
class run_cursor {
public:
  /// `run` must have a first state, and outlive the cursor.
  explicit run_cursor(const model_replay& run);

  /// Goes forward to the state after this many steps.
  void advance_to(std::size_t steps);

  [[nodiscard]] const model_replay& run() const { return run_; }
  [[nodiscard]] wide time() const { return time_; }
  [[nodiscard]] std::span<const std::int64_t> cells_of(const model::object& variable) const {
    return std::span(memory_).subspan(variable.first, variable.type->size);
  }
  [[nodiscard]] wide clock(std::size_t x) const { return time_ - zero_at_[x]; }
  [[nodiscard]] const std::string& location(model::process_id p) const;

private:
  const model_replay& run_;
  std::size_t steps_ = 0;
  wide time_ = 0;
  std::vector<std::int64_t> memory_;
  /// For each clock, the time at which it was zero, or would have been.
  std::vector<wide> zero_at_;
};

/// Those that are part of the state: no constant, no function's variable, and no process's location.
std::vector<const model::object*> state_variables(const model::network& net);

bool is_boolean(const model::program& code, model::cell_id cell);

} // namespace tdmacheck::replay
