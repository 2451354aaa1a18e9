#pragma once

#include "zone/bound.hpp"

namespace tdmacheck::zone::detail {

/// A bound in a narrow integer. Finite ones keep to half its range, so the sum of two never wraps, and
/// whatever is written back to a matrix is checked against that half.
template <class Raw>
struct encoding {
  static constexpr Raw infinity = std::numeric_limits<Raw>::max();
  static constexpr Raw largest = infinity / 2 - 1;
  static constexpr Raw zero = 1; // <= 0

  static constexpr Raw add(Raw a, Raw b) {
    if (a == infinity || b == infinity)
      return infinity;
    // The lowest bit says "weak", and a sum is weak only if both its parts are.
    return static_cast<Raw>(a + b - ((a | b) & 1));
  }
  static constexpr bool fits(Raw a) { return a == infinity || (a <= largest && a >= -largest); }
  static constexpr Raw checked(Raw a) {
    if (!fits(a))
      throw bound_overflow();
    return a;
  }
  static constexpr Raw narrow(bound b) {
    if (!b.is_finite())
      return infinity;
    if (b.raw() > largest || b.raw() < -largest)
      throw bound_overflow();
    return static_cast<Raw>(b.raw());
  }
  static constexpr bound widen(Raw a) {
    if (a == infinity)
      return bound::infinity();
    return bound::from_raw(a);
  }
};

} // namespace tdmacheck::zone::detail
