#pragma once

#include "explore/reduce/abstraction.hpp"
#include "explore/semantics/stepper.hpp"

#include <array>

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
    const std::span<const zone::constraint> diagonals = abstract_.diagonals();
    for (std::size_t k = next; k < diagonals.size(); ++k) {
      const zone::constraint& cut = diagonals[k];
      if (!z.admits(cut) || !z.admits(cut.complement()))
        continue;
      zone::dbm other = z;
      narrow(other, {&cut, 1});
      abstract(other, keep, k + 1);
      narrow(z, std::array{cut.complement()});
    }
    extrapolate(z);
    keep(z);
  }

private:
  void extrapolate(zone::dbm& z);

  const abstraction& abstract_;
  conjunction invariant_;
  conjunction sides_;
  std::vector<zone::clock_id> stopped_;
  zone::lu_bounds bounds_;
  bool may_delay_ = true;
  bool only_upper_ = true;
};

} // namespace tdmacheck::explore
