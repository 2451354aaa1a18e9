#include "support/cell_numbers.hpp"

#include "support/text.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace tdmacheck {
namespace {

constexpr std::size_t none = std::string_view::npos;

constexpr std::string_view all_digits = "0123456789";
/// A mark and three digits.
constexpr std::size_t group_length = 4;

/// What may end the whole part of a number in which `mark` separates thousands.
std::string_view decimal_marks_beside(char mark) {
  if (mark == ',')
    return ".";
  if (mark == '.')
    return ",";
  return ".,";
}

/// Whether `mark` occurs, and only where it would separate thousands.
bool groups_thousands(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_of("0123456789.,"), number.size()));
  const std::string_view whole = number.substr(0, number.find_first_of(decimal_marks_beside(mark)));
  if (whole.size() <= group_length || whole[0] == '0' || whole[0] == mark ||
      number.find(mark, whole.size()) != none)
    return false;
  for (std::size_t k = 0; k < whole.size(); ++k) {
    const bool begins_group = (whole.size() - k) % group_length == 0;
    if (begins_group && whole[k] != mark)
      return false;
    if (!begins_group && all_digits.find(whole[k]) == none)
      return false;
  }
  return true;
}

bool has_one_mark(std::string_view number) {
  return number.find_first_of(".,") != none && number.find_first_of(".,") == number.find_last_of(".,");
}

/// What a mark is seen to be in those numbers that leave no doubt.
struct mark_use {
  bool decimal = false;
  bool thousands = false;
};

mark_use use_of(char mark, std::span<const std::string_view> numbers) {
  mark_use seen;
  for (const std::string_view number : numbers) {
    if (number.find(mark) == none)
      continue;
    if (!groups_thousands(number, mark))
      seen.decimal = true;
    else if (!has_one_mark(number))
      seen.thousands = true;
  }
  return seen;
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

// "1,234" alone can be read in two ways. The other numbers decide; if they do not, it has no reading.
std::vector<std::optional<std::string>> plain_numbers(std::span<const std::string_view> numbers,
                                                      char cell_separator) {
  mark_use point = use_of('.', numbers);
  mark_use comma = use_of(',', numbers);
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
    if (!has_one_mark(number))
      continue;
    const char mark = number[number.find_first_of(".,")];
    if (!groups_thousands(number, mark))
      continue;
    const mark_use seen = mark == '.' ? point : comma;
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
    std::string_view written = std::string_view(digits).substr(e + 1);
    if (written.starts_with('+'))
      written.remove_prefix(1);
    exponent = parse_integer(written);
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
  if (negative)
    digits.insert(0, 1, '-');
  return scaled_number{.digits = digits, .exact = exact};
}

std::optional<std::string> whole_number(std::string_view cell) {
  std::string number = with_decimal_point(cell);
  const std::size_t point = std::min(number.find('.'), number.size());
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  if (point == first || number.find_first_not_of("0123456789", first) < point ||
      number.find_first_not_of('0', point + 1) != none || point + group_length == number.size())
    return std::nullopt;
  number.resize(point);
  return number;
}

} // namespace tdmacheck
