#include "protocols/gmac/story/times.hpp"

#include "protocols/gmac/messages/bounds.hpp"
#include "support/text.hpp"

#include <cmath>

namespace tdmacheck::gmac {
namespace {

constexpr double microseconds_a_second = 1e6;

/// Two decimal places, unless these would make zero of something else.
std::string places_of(double count) {
  constexpr double least_with_two_places = 0.005;
  if (count != 0 && std::abs(count) < least_with_two_places)
    return fmt::format("{:.1e}", count);
  return fmt::format("{:.2f}", count);
}

std::string real_text(double real) {
  if (std::abs(real) >= microseconds_a_second)
    return fmt::format("{:.3f} s", real / microseconds_a_second);
  if (std::abs(real) >= microseconds_a_millisecond)
    return fmt::format("{:.3f} ms", real / microseconds_a_millisecond);
  if (std::abs(real) >= 1)
    return fmt::format("{:.1f} us", real);
  return fmt::format("{:.2g} us", real);
}

} // namespace

std::optional<double> microseconds(double count, const configuration& config) {
  if (!config.clock)
    return std::nullopt;
  return count * microseconds_a_second / config.clock->approximate();
}

double ppm_of(periods clock) {
  return 1e6 * static_cast<double>(clock.max - clock.min) / static_cast<double>(clock.max + clock.min);
}

std::string time_text(duration time, const configuration& config) {
  const double count = lineage::in_ticks(time, config.time);
  if (const std::optional<double> real = microseconds(count, config))
    return fmt::format("{:.6f} s", *real / microseconds_a_second);
  return fmt::format("{} ({})", time, length_text(count, config));
}

std::string real_length_text(double count, const configuration& config) {
  if (const std::optional<double> real = microseconds(count, config))
    return fmt::format(" ({})", real_text(*real));
  return "";
}

std::string length_text(double count, const configuration& config) {
  std::string text = places_of(count) + " ticks";
  if (count == std::round(count))
    text = counted(std::llround(count), "tick");
  return text + real_length_text(count, config);
}

std::string length_text(ticks count, const configuration& config) {
  return length_text(static_cast<double>(count), config);
}

std::string margin_text(double count, const configuration& config) {
  if (count == -HUGE_VAL)
    return "none";
  const char* sign = count < 0 ? "" : "+";
  std::string text = fmt::format("{}{} ticks", sign, places_of(count));
  if (const std::optional<double> real = microseconds(count, config))
    text += fmt::format(" ({}{})", sign, real_text(*real));
  return text;
}

} // namespace tdmacheck::gmac
