#include "support/cell_numbers.hpp"

#include <algorithm>

namespace tdmacheck {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Whether `mark` occurs, and only where it would separate thousands.
bool groups_thousands(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
  const std::string_view whole = number.substr(0, number.find(mark == ',' ? '.' : ','));
  if (whole.size() < 5 || whole[0] == '0' || whole[0] == mark || number.find(mark, whole.size()) != none)
    return false;
  for (std::size_t k = 0; k < whole.size(); ++k)
    if ((whole.size() - k) % 4 == 0 ? whole[k] != mark : whole[k] < '0' || whole[k] > '9')
      return false;
  return true;
}

} // namespace

bool looks_numeric(std::string_view cell) {
  return cell.find_first_of("0123456789") != none && cell.find_first_not_of("0123456789.,eE+-% ") == none;
}

std::string with_decimal_point(std::string_view number) {
  std::string result(number);
  if (constexpr std::string_view minus = "−"; result.starts_with(minus))
    result.replace(0, minus.size(), 1, '-');
  // Points alone are left, since 10.100.100.100 is more likely a node's name.
  if (groups_thousands(result, '.') && result.find(',') != none)
    std::erase(result, '.');
  else if (groups_thousands(result, ',') && result.find(',') != result.find_last_of(".,"))
    std::erase(result, ',');
  std::ranges::replace(result, ',', '.');
  return result;
}

std::optional<std::size_t> first_ambiguous(std::span<const std::string_view> numbers, char cell_separator) {
  const auto shown_as_decimal = [&](char mark) {
    return std::ranges::any_of(
        numbers, [&](std::string_view n) { return n.find(mark) != none && !groups_thousands(n, mark); });
  };
  bool point = shown_as_decimal('.');
  bool comma = shown_as_decimal(',');
  if (!point && !comma) {
    // Semicolons come from locales with a decimal comma, where three fixed places give every number one.
    point = cell_separator != ';';
    comma = !point &&
            std::ranges::all_of(numbers, [](std::string_view n) { return n == "0" || n.find(',') != none; });
  }
  for (std::size_t k = 0; k < numbers.size(); ++k)
    if (const std::size_t at = numbers[k].find_first_of(".,");
        at != none && at == numbers[k].find_last_of(".,") && !(numbers[k][at] == '.' ? point : comma) &&
        groups_thousands(numbers[k], numbers[k][at]))
      return k;
  return std::nullopt;
}

} // namespace tdmacheck
