#include "support/numbers.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace tdmacheck {

double decimal::approximate() const {
  return static_cast<double>(digits) / static_cast<double>(power_of_ten(places));
}

std::string decimal::text() const {
  std::string result = fmt::format("{:0{}}", std::abs(digits), places + 1);
  result.insert(result.end() - places, '.');
  result.erase(result.find_last_not_of('0') + 1);
  if (result.ends_with('.'))
    result.pop_back();
  if (digits < 0)
    result.insert(0, 1, '-');
  return result;
}

std::optional<decimal> parse_decimal(std::string_view text) {
  const auto unsigned_plus = [](std::string_view number) {
    if (number.starts_with('+'))
      number.remove_prefix(1);
    return number;
  };
  const std::size_t e = text.find_first_of("eE");
  constexpr std::int64_t largest_exponent = 40;
  std::optional<std::int64_t> exponent = 0;
  if (e != std::string_view::npos)
    exponent = parse_integer(unsigned_plus(text.substr(e + 1)));
  std::string mantissa(unsigned_plus(text.substr(0, e)));
  if (!exponent || *exponent < -largest_exponent || *exponent > largest_exponent ||
      mantissa.find('-', 1) != std::string::npos)
    return std::nullopt;
  std::int64_t places = -*exponent;
  if (const std::size_t point = mantissa.find('.'); point != std::string::npos) {
    mantissa.erase(point, 1);
    places += static_cast<std::int64_t>(mantissa.size() - point);
  }
  if (mantissa.find_first_of("0123456789") == std::string::npos)
    return std::nullopt;
  for (; places < 0; ++places)
    mantissa += '0';
  for (; places > 0 && mantissa.ends_with('0'); --places)
    if (mantissa.pop_back(); mantissa.empty() || mantissa == "-")
      return decimal{};
  const auto digits = parse_integer(mantissa);
  if (!digits || places > 18 || *digits >= power_of_ten(18) || *digits <= -power_of_ten(18))
    return std::nullopt;
  return decimal{*digits, static_cast<int>(places)};
}

} // namespace tdmacheck
