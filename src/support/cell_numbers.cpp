#include "support/cell_numbers.hpp"

#include "support/text.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace tdmacheck {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Whether `mark` occurs, and only where it would separate thousands.
bool groups_thousands(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
  const std::string_view whole = number.substr(0, number.find_first_of(mark == ','   ? "."
                                                                       : mark == '.' ? ","
                                                                                     : ".,"));
  if (whole.size() < 5 || whole[0] == '0' || whole[0] == mark || number.find(mark, whole.size()) != none)
    return false;
  for (std::size_t k = 0; k < whole.size(); ++k)
    if ((whole.size() - k) % 4 == 0 ? whole[k] != mark : whole[k] < '0' || whole[k] > '9')
      return false;
  return true;
}

bool has_one_mark(std::string_view number) {
  return number.find_first_of(".,") != none && number.find_first_of(".,") == number.find_last_of(".,");
}

} // namespace

bool looks_numeric(std::string_view cell) {
  return cell.find_first_of("0123456789") != none && cell.find_first_not_of("0123456789.,eE+-% ") == none;
}

std::string with_decimal_point(std::string_view number) {
  std::string result(number);
  if (number.find_first_not_of("0123456789.-") == none)
    return result;
  if (constexpr std::string_view minus = "−"; result.starts_with(minus))
    result.replace(0, minus.size(), 1, '-');
  std::string spaced = result;
  for (const char* space : {"\u00A0", "\u202F"})
    boost::replace_all(spaced, space, " ");
  if (groups_thousands(spaced, ' ') && spaced != result) {
    std::erase(spaced, ' ');
    result = spaced;
  }
  // Points alone are left, since 10.100.100.100 is more likely a node's name.
  if (groups_thousands(result, '.') && result.find(',') != none)
    std::erase(result, '.');
  else if (groups_thousands(result, ',') && result.find(',') != result.find_last_of(".,"))
    std::erase(result, ',');
  std::ranges::replace(result, ',', '.');
  return result;
}

std::vector<std::optional<std::string>> plain_numbers(std::span<const std::string_view> numbers,
                                                      char cell_separator) {
  struct use {
    bool decimal;
    bool thousands;
  };
  const auto use_of = [&](char mark) {
    return use{
        std::ranges::any_of(
            numbers, [&](std::string_view n) { return n.find(mark) != none && !groups_thousands(n, mark); }),
        std::ranges::any_of(
            numbers, [&](std::string_view n) { return groups_thousands(n, mark) && !has_one_mark(n); })};
  };
  use point = use_of('.');
  use comma = use_of(',');
  if (!point.decimal && !comma.decimal && !point.thousands && !comma.thousands) {
    // Semicolons come from locales with a decimal comma, where three fixed places give every number one.
    point.decimal = cell_separator != ';';
    comma.decimal = !point.decimal && std::ranges::all_of(numbers, [](std::string_view n) {
      return n == "0" || n.find(',') != none;
    });
  }
  std::vector<std::optional<std::string>> plain;
  for (const std::string_view number : numbers) {
    std::optional<std::string>& added = plain.emplace_back(with_decimal_point(number));
    const char mark = number.find('.') != none ? '.' : ',';
    const use seen = mark == '.' ? point : comma;
    if (!has_one_mark(number) || !groups_thousands(number, mark))
      continue;
    if (seen.decimal == seen.thousands)
      added.reset();
    else if (seen.thousands)
      std::erase(*added, '.');
  }
  return plain;
}

std::optional<scaled_number> scaled(std::string_view cell, int places) {
  constexpr std::int64_t most_whole_digits = 60;
  constexpr std::int64_t largest_exponent = 9999;
  std::string digits = with_decimal_point(cell);
  std::optional<std::int64_t> exponent = 0;
  if (const std::size_t e = digits.find_first_of("eE"); e != none) {
    exponent = parse_integer(digits.substr(digits[e + 1] == '+' ? e + 2 : e + 1));
    digits.resize(e);
  }
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+'))
    digits.erase(0, 1);
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || *exponent < -largest_exponent || *exponent > largest_exponent || digits.empty() ||
      digits.find_first_not_of("0123456789") != none)
    return std::nullopt;
  const std::size_t zeros = digits.find_first_not_of('0');
  if (zeros == none)
    return scaled_number{.digits = "0", .exact = true};
  digits.erase(0, zeros);
  const std::int64_t whole_digits =
      static_cast<std::int64_t>(point) - static_cast<std::int64_t>(zeros) + *exponent;
  if (whole_digits > most_whole_digits)
    return std::nullopt;
  if (whole_digits + places <= 0)
    return scaled_number{.digits = "0", .exact = false};
  const auto length = static_cast<std::size_t>(whole_digits + places);
  const bool exact = digits.find_first_not_of('0', length) == none;
  digits.resize(length, '0');
  return scaled_number{.digits = negative ? "-" + digits : digits, .exact = exact};
}

std::optional<std::string> whole_number(std::string_view cell) {
  std::string number = with_decimal_point(cell);
  const std::size_t point = std::min(number.find('.'), number.size());
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  if (point == first || number.find_first_not_of("0123456789", first) < point ||
      number.find_first_not_of('0', point + 1) != none || point + 4 == number.size())
    return std::nullopt;
  number.resize(point);
  return number;
}

} // namespace tdmacheck
