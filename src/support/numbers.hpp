#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tdmacheck {

/// For products of two 64-bit values. The limits on a configuration keep every such sum within it.
__extension__ using wide = __int128;

constexpr wide floor_div(wide a, wide b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }
constexpr wide ceil_div(wide a, wide b) { return -floor_div(-a, b); }
constexpr std::int64_t modulo(std::int64_t a, std::int64_t b) { return (a % b + b) % b; }

constexpr wide power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

/// digits / 10^places, exactly.
struct decimal {
  std::int64_t digits = 0;
  int places = 0;

  /// As a multiple of 10^-finer, where finer >= places.
  [[nodiscard]] wide in_places(int finer) const { return digits * power_of_ten(finer - places); }
  [[nodiscard]] double approximate() const;
  [[nodiscard]] std::string text() const;
};

/// Reads "12", "-0.5" or "1e-3". Gives nothing for other text, or past 18 digits or places.
std::optional<decimal> parse_decimal(std::string_view text);

} // namespace tdmacheck
