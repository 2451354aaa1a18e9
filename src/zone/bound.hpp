#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <stdexcept>

namespace tdmacheck::zone {

/// A bound does not fit the chosen width. Repeat the computation in a wider one.
class bound_overflow : public std::overflow_error {
public:
  bound_overflow() : std::overflow_error("a clock bound is too large for its integer width") {}
};

/// `< c`, `<= c` or no bound, as the integer 2c + weak, so that a tighter bound is a smaller one.
class bound {
public:
  static constexpr std::int64_t largest_value = (std::int64_t{1} << 61) - 2;

  static constexpr bound of(std::int64_t value, bool strict) {
    if (value > largest_value || value < -largest_value)
      throw bound_overflow();
    if (strict)
      return bound(2 * value);
    return bound(2 * value + 1);
  }
  static constexpr bound less(std::int64_t value) { return of(value, true); }
  static constexpr bound at_most(std::int64_t value) { return of(value, false); }
  static constexpr bound infinity() { return bound(std::numeric_limits<std::int64_t>::max()); }
  static constexpr bound from_raw(std::int64_t raw) { return bound(raw); }

  [[nodiscard]] constexpr std::int64_t raw() const { return raw_; }
  [[nodiscard]] constexpr std::int64_t value() const { return raw_ >> 1; }
  [[nodiscard]] constexpr bool is_strict() const { return (raw_ & 1) == 0; }
  [[nodiscard]] constexpr bool is_finite() const { return *this != infinity(); }

  /// The bound on `y - x` that holds exactly where this finite bound on `x - y` fails.
  [[nodiscard]] constexpr bound complement() const { return bound(1 - raw_); }

  friend constexpr bound operator+(bound a, bound b) {
    if (!a.is_finite() || !b.is_finite())
      return infinity();
    return of(a.value() + b.value(), a.is_strict() || b.is_strict());
  }
  friend constexpr auto operator<=>(bound, bound) = default;

private:
  explicit constexpr bound(std::int64_t raw) : raw_(raw) {}
  std::int64_t raw_;
};

/// Clocks count from 1. Clock 0 is always zero, so that `x <= 3` is `x - 0 <= 3`.
using clock_id = std::uint32_t;

/// `left - right` lies within `limit`.
struct constraint {
  clock_id left;
  clock_id right;
  bound limit;

  [[nodiscard]] constexpr constraint complement() const {
    return {.left = right, .right = left, .limit = limit.complement()};
  }
  friend constexpr auto operator<=>(const constraint&, const constraint&) = default;
};

} // namespace tdmacheck::zone
