#pragma once

#include "support/settings.hpp"

namespace tdmacheck::tsch {

/// A time before the configuration's unit is known. No setting is finer.
using attoseconds = wide;

inline constexpr int attosecond_places = 18;
inline constexpr attoseconds second = power_of_ten(attosecond_places);
inline constexpr attoseconds microsecond = second / 1'000'000;
/// About three years.
inline constexpr attoseconds longest_time = 100'000'000 * second;

/// From 0 to the longest. Refuses a number without a unit, unless it is 0.
attoseconds time_of(const setting& given);

/// count / 10^places without zeros at its end; it must have at most 18 digits then.
decimal as_decimal(wide count, int places);

/// count / scale seconds, exactly: "940 us", "10 ms" or "12.07 s".
std::string time_text(wide count, wide scale);

} // namespace tdmacheck::tsch
