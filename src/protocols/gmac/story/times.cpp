#include "protocols/gmac/story/times.hpp"

namespace tdmacheck::gmac {
namespace {

constexpr double microseconds_a_second = 1e6;

} // namespace

std::optional<double> microseconds(double count, const configuration& config) {
  if (!config.clock)
    return std::nullopt;
  return count * microseconds_a_second / config.clock->approximate();
}

std::string time_text(duration time, const configuration& config) {
  const double count = 2 * static_cast<double>(time) / static_cast<double>(config.time.min + config.time.max);
  if (const std::optional<double> real = microseconds(count, config))
    return fmt::format("{} ({:.6f} s)", time, *real / microseconds_a_second);
  return std::to_string(time);
}

} // namespace tdmacheck::gmac
