#pragma once

#include "model/footprint.hpp"

#include <span>

namespace tdmacheck::model {

/// Which cells can still matter. The value of any other changes neither the transitions that are possible
/// from now on, nor the run-time errors, nor what is observed.
struct live_cells {
  /// Those that matter in every state, the processes' locations among them.
  id_set always;
  /// By process and location, those that matter while it is there.
  std::vector<std::vector<id_set>> at;
};

/// The network must have no observer.
live_cells find_live_cells(const network& net, std::span<const formula> observed);

} // namespace tdmacheck::model
