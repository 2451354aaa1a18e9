#pragma once

#include "support/settings.hpp"

namespace tdmacheck {

/// In hertz, from "32768", "32768Hz" or "32.768 kHz".
decimal frequency_of(const setting& clock);

/// In seconds, from "275us" or "1 s"; nothing if the value has no unit of time.
std::optional<decimal> seconds_of(const setting& length);

inline constexpr double days_a_year = 365.25;

/// In seconds, from a time that may also be in min, h, d or y, or their words.
std::optional<double> long_time_of(const setting& length);

/// From "0.01", "1e-9" or "1%".
double probability_of(const setting& chance);

/// The fewest ticks that last `seconds` if each takes `actual` / `nominal` of its time. Nothing past 64 bits.
std::optional<std::int64_t> ticks_that_cover(decimal seconds, decimal hertz, std::int64_t actual,
                                             std::int64_t nominal);

/// What a length is counted in.
struct length_unit {
  std::string_view name;
  std::int64_t ticks_each;
  /// Slots must fit in the time given; ticks go to the nearest.
  bool rounds_down;
  std::int64_t least;
  std::int64_t most;
};

/// A count as it is given, or a time rounded to one, which adds a remark.
std::int64_t length_of(const setting& length, const length_unit& unit, const std::optional<decimal>& hertz,
                       notes& remarks);

} // namespace tdmacheck
