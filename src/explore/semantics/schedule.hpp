#pragma once

#include "explore/semantics/stepper.hpp"
#include "explore/semantics/ticks.hpp"
#include "model/run.hpp"

namespace tdmacheck::explore {

/// What a stay in one discrete state, and the move that ends it, ask of the clocks.
struct leg {
  conjunction invariant{};
  bool may_delay = true;
  /// Holds at the end of the stay.
  conjunction guard{};
  std::vector<model::clock_reset> resets{};
  /// Empty in a path's last leg, where the run just ends.
  std::vector<model::participant> participants{};
  /// The clocks that stand still during the stay. A path that has any needs stopwatch/exact_delays.hpp.
  std::vector<zone::clock_id> stopped{};
  /// If there are any, the leg is a leap: these ticks, in any order that the clocks allow, take the place of
  /// the move, and the invariant holds throughout.
  std::vector<tick_series> ticks{};
};

/// The stay in the stepper's state, with no move yet.
leg stay_of(stepper& steps);
/// The stay in the stepper's state, ended by `m`.
leg leg_of(stepper& steps, const stepper::move& m);

/// Turns the valuations wanted after `l` into those with which it may end. False if there are none.
bool before_move(zone::dbm& wanted, const leg& l);
/// Turns the valuations with which `l` may end into those with which it may begin.
bool before_stay(zone::dbm& wanted, const leg& l);

/// Exact delays for a feasible path from the initial state, each as short as the rest allows. They are
/// integers if that is possible, and otherwise in the coarsest decimal unit that works. Each leg is a step,
/// unless it is a leap.
model::run schedule(const std::vector<leg>& path, std::size_t clocks);

/// Adds each step that only waits to the next one, except across the run's marks.
void join_delays(model::run& run);

} // namespace tdmacheck::explore
