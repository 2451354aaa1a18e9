#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

/// A time of a trace, with seconds where the tick rate is known.
std::string time_text(duration time, const configuration& config);

/// The length of `count` nominal ticks in microseconds, if the tick rate is known.
std::optional<double> microseconds(double count, const configuration& config);

} // namespace tdmacheck::gmac
