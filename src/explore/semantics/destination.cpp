#include "explore/semantics/destination.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::explore {

bool destination::describe(stepper& steps, std::span<const zone::constraint> confined) {
  if (!steps.invariant(invariant_))
    return false;
  for (const zone::constraint& c : confined)
    invariant_.push_back(c);
  may_delay_ = steps.may_delay(stopped_);
  // An upper bound that holds after a delay held before it, so it need be applied only once.
  only_upper_ = std::ranges::all_of(invariant_, [](const zone::constraint& c) { return c.right == 0; });
  abstract_.bounds_in(steps.state(), bounds_);
  return true;
}

bool destination::enter(zone::dbm& z, std::span<const model::clock_reset> resets) const {
  for (const model::clock_reset& reset : resets)
    z.assign(reset.clock, reset.source, reset.value);
  if (may_delay_ && !only_upper_ && !z.constrain(invariant_))
    return false;
  if (!stopped_.empty())
    z.delay_without(stopped_);
  else if (may_delay_)
    z.delay();
  return z.constrain(invariant_);
}

void destination::extrapolate(zone::dbm& z) {
  if (abstract_.is_exact())
    return;
  sides_.clear();
  for (const zone::constraint& c : abstract_.diagonals()) {
    assert(z.admits(c) != z.admits(c.complement()));
    if (z.admits(c))
      sides_.push_back(c);
    else
      sides_.push_back(c.complement());
  }
  z.extrapolate(bounds_);
  narrow(z, sides_);
  // Valuations outside the invariant would keep unions from being convex, and look like deadlocks.
  narrow(z, invariant_);
}

} // namespace tdmacheck::explore
