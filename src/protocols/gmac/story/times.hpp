#pragma once

#include "protocols/gmac/configuration.hpp"

/// Times with their units. They are in real units wherever the tick rate is known.
namespace tdmacheck::gmac {

inline constexpr double microseconds_a_millisecond = 1e3;

/// The length of `count` nominal ticks in microseconds, if the tick rate is known.
std::optional<double> microseconds(double count, const configuration& config);

/// The tolerance of a crystal.
double ppm_of(periods clock);

/// A moment of a trace: "3.996746 s", or without a tick rate "2951 (59.62 ticks)".
std::string time_text(duration time, const configuration& config);
/// " (366.2 us)", or nothing without a tick rate.
std::string real_length_text(double count, const configuration& config);
/// "12 ticks (366.2 us)", with two decimal places unless `count` is whole.
std::string length_text(double count, const configuration& config);
std::string length_text(ticks count, const configuration& config);
/// "+0.59 ticks (+18.1 us)", or "none" for minus infinity.
std::string margin_text(double count, const configuration& config);

} // namespace tdmacheck::gmac
