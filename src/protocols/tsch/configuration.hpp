#pragma once

#include "protocols/tsch/layout.hpp"

#include <memory>

namespace tdmacheck::tsch {

/// In units of 1 / scale seconds.
using duration = std::int64_t;
/// A number of slots, or a slot's number since the start.
using slots = std::int64_t;

/// With these, no sum along a way to the root passes 128 bits, and no count of slots 64. The first holds of
/// every duration of a configuration.
inline constexpr duration max_duration = 1'000'000'000'000'000'000;
inline constexpr slots shortest_period = 2;
inline constexpr slots max_period = 10'000'000'000;

/// How well one node keeps time.
struct timekeeping {
  /// The most that it gains or loses in a slot: its tolerance times the slot's length.
  duration drift = 0;
  /// It takes a correction at least once in so many slots in a row. The root's means nothing.
  slots period = shortest_period;

  friend bool operator==(timekeeping, timekeeping) = default;
};

/// All that a verdict depends on, as whole numbers.
struct configuration {
  std::shared_ptr<const layout> net;
  /// The units of time in a second: a power of ten, at least 10^9, in which every drift is whole.
  std::int64_t scale = 0;
  duration slot = 0;
  /// A frame is heard if it begins at most so long before or after the listener expects it.
  duration early = 0;
  duration late = 0;
  duration sync_error = 0;
  std::optional<duration> clamp{};
  /// By node.
  std::vector<timekeeping> clocks{};

  [[nodiscard]] const topology& graph() const { return net->graph; }
  /// The widest offset that is safe. The model is symmetric in sign, so the smaller side decides.
  [[nodiscard]] duration window() const { return std::min(early, late); }
};

} // namespace tdmacheck::tsch
