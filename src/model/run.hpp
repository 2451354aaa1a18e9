#pragma once

#include "model/network.hpp"
#include <optional>

namespace tdmacheck::model {

/// A concrete timed run of a network.
struct run {
  /// A delay, then a transition; the last step may be a delay alone.
  struct step {
    std::int64_t delay;
    std::vector<participant> edges;
  };

  /// Delays count in units of 1/scale.
  std::int64_t scale = 1;
  std::vector<location_id> initial{};
  std::vector<step> steps{};
  /// In a liveness run, the step before whose delay the condition begins to hold for good.
  std::size_t from = 0;
  /// The step from which the rest repeats.
  std::optional<std::size_t> loop{};
};

} // namespace tdmacheck::model
