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
    return a == infinity || b == infinity ? infinity : static_cast<Raw>(a + b - ((a | b) & 1));
  }
  static constexpr bool fits(Raw a) { return a == infinity || (a <= largest && a >= -largest); }
  static constexpr Raw checked(Raw a) { return fits(a) ? a : throw bound_overflow(); }
  static constexpr Raw narrow(bound b) {
    if (!b.is_finite())
      return infinity;
    return b.raw() <= largest && b.raw() >= -largest ? static_cast<Raw>(b.raw()) : throw bound_overflow();
  }
  static constexpr bound widen(Raw a) { return a == infinity ? bound::infinity() : bound::from_raw(a); }
};

} // namespace tdmacheck::zone::detail
