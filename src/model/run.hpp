#pragma once

#include "model/network.hpp"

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
};

} // namespace tdmacheck::model
