#pragma once

#include "explore/abstraction.hpp"
#include "explore/stepper.hpp"

namespace tdmacheck::explore {

/// The timed half of a successor: what the discrete state that a move leads to does to a zone.
class destination {
public:
  explicit destination(const abstraction& abstract) : abstract_(abstract) {}

  /// Takes on the stepper's state, with `confined` added to its invariant. False if it cannot be entered.
  bool describe(stepper& steps, std::span<const zone::constraint> confined = {});

  [[nodiscard]] const conjunction& invariant() const { return invariant_; }
  [[nodiscard]] bool may_delay() const { return may_delay_; }
  [[nodiscard]] const zone::lu_bounds& bounds() const { return bounds_; }

  /// Resets, and waits within the invariant. False if that empties the zone.
  bool enter(zone::dbm& z, std::span<const model::clock_reset> resets) const;

  /// Splits `z` along the clock differences from `next` on, and gives `keep` each piece, extrapolated.
  template <class Sink>
  void abstract(zone::dbm& z, const Sink& keep, std::size_t next = 0) {
    for (const std::span<const zone::constraint> diagonals = abstract_.diagonals(); next < diagonals.size();
         ++next)
      if (z.admits(diagonals[next]) && z.admits(diagonals[next].complement())) {
        if (zone::dbm other = z; other.constrain(diagonals[next]))
          abstract(other, keep, next + 1);
        (void)z.constrain(diagonals[next].complement());
      }
    extrapolate(z);
    keep(z);
  }

private:
  void extrapolate(zone::dbm& z);

  const abstraction& abstract_;
  conjunction invariant_;
  conjunction sides_;
  zone::lu_bounds bounds_;
  bool may_delay_ = true;
  bool only_upper_ = true;
};

} // namespace tdmacheck::explore
