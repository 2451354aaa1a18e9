#pragma once

#include "protocols/tsch/settings/deployment.hpp"

namespace tdmacheck::tsch {

/// What the receive window costs a node in each cell in which it listens and nobody sends.
struct idle_listening {
  /// The radio is on for the whole window.
  duration each_cell = 0;
  double share_of_slot = 0;
  /// Of all time, with one such cell in a slotframe. Nothing if the slotframe is not known.
  std::optional<double> duty_cycle{};
};

idle_listening idle_listening_of(const deployment& values);

/// Adds it as a fact and as data.
void add_idle_listening(document::result& out, const deployment& values);

} // namespace tdmacheck::tsch
