#include "support/units.hpp"

#include "support/text.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <charconv>
#include <cmath>

namespace tdmacheck {
namespace {

using integer = boost::multiprecision::checked_int256_t;

/// The number before one of the suffixes, times that suffix's power of ten.
std::optional<decimal> with_suffix(const setting& given,
                                   std::initializer_list<std::pair<std::string_view, int>> suffixes) {
  const std::string text = lower_case(given.text);
  for (const auto& [suffix, exponent] : suffixes)
    if (text.ends_with(suffix)) {
      const std::optional<decimal> number =
          parse_decimal(trim(std::string_view(text).substr(0, text.size() - suffix.size())));
      if (!number)
        continue;
      if (const auto scaled = parse_decimal(fmt::format("{}e{}", number->text(), exponent)))
        return scaled;
    }
  return std::nullopt;
}

} // namespace

decimal frequency_of(const setting& clock) {
  const std::optional<decimal> hertz =
      with_suffix(clock, {{"ghz", 9}, {"mhz", 6}, {"khz", 3}, {"hz", 0}, {"", 0}});
  if (!hertz || hertz->digits <= 0)
    clock.refuse("expected a frequency above 0, such as 32768Hz or 16MHz");
  return *hertz;
}

std::optional<decimal> seconds_of(const setting& length) {
  return with_suffix(length, {{"ns", -9}, {"us", -6}, {"µs", -6}, {"μs", -6}, {"ms", -3}, {"s", 0}});
}

std::optional<double> long_time_of(const setting& length) {
  constexpr double minute = 60;
  constexpr double hour = 60 * minute;
  constexpr double day = 24 * hour;
  if (const auto count = with_suffix(length, {{"min", 0}, {"minute", 0}, {"minutes", 0}}))
    return count->approximate() * minute;
  if (const auto count = with_suffix(length, {{"h", 0}, {"hour", 0}, {"hours", 0}}))
    return count->approximate() * hour;
  if (const auto count = with_suffix(length, {{"d", 0}, {"day", 0}, {"days", 0}}))
    return count->approximate() * day;
  if (const auto count = with_suffix(length, {{"y", 0}, {"year", 0}, {"years", 0}}))
    return count->approximate() * days_a_year * day;
  if (const std::optional<decimal> seconds = seconds_of(length))
    return seconds->approximate();
  return std::nullopt;
}

double probability_of(const setting& chance) {
  constexpr double percent = 100;
  std::string_view text = trim(chance.text);
  const bool is_percentage = text.ends_with('%');
  if (is_percentage)
    text = trim(text.substr(0, text.size() - 1));
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (is_percentage)
    value /= percent;
  if (error != std::errc{} || end != text.end() || std::isnan(value) || value < 0 || value > 1)
    chance.refuse("expected one probability from 0 to 1, such as 1e-9");
  return value;
}

std::optional<std::int64_t> ticks_that_cover(decimal seconds, decimal hertz, std::int64_t actual,
                                             std::int64_t nominal) {
  const integer numerator = integer(seconds.digits) * hertz.digits * nominal;
  const integer denominator = integer(power_of_ten(seconds.places + hertz.places)) * actual;
  const integer count = (numerator + denominator - 1) / denominator;
  if (count > INT64_MAX || count < INT64_MIN)
    return std::nullopt;
  return count.convert_to<std::int64_t>();
}

std::int64_t length_of(const setting& length, const length_unit& unit, const std::optional<decimal>& hertz,
                       notes& remarks) {
  const std::optional<decimal> seconds = seconds_of(length);
  if (!seconds)
    return length.integer(unit.least, unit.most);
  if (!hertz)
    length.refuse("a time needs the tick rate, as in --clock 32768Hz");
  const integer numerator = integer(seconds->digits) * hertz->digits;
  const integer denominator = integer(power_of_ten(seconds->places + hertz->places)) * unit.ticks_each;
  integer rounded = numerator / denominator;
  if (!unit.rounds_down)
    rounded = (numerator + denominator / 2) / denominator;
  if (rounded < 1 || rounded > unit.most)
    length.refuse("that makes {} {}s; it must be from 1 to {}", rounded.str(), unit.name,
                  with_thousands(unit.most));
  const auto count = rounded.convert_to<std::int64_t>();
  const double each = static_cast<double>(unit.ticks_each) / hertz->approximate();
  if (numerator % denominator == 0)
    remarks.push_back(
        fmt::format("{} = {} is exactly {}.", length.key, length.text, counted(count, unit.name)));
  else
    remarks.push_back(fmt::format("{} = {} is {:.7g} {}s, rounded to {} ({:.7g} us).", length.key,
                                  length.text, seconds->approximate() / each, unit.name, count,
                                  static_cast<double>(count) * each * 1e6));
  return count;
}

} // namespace tdmacheck
