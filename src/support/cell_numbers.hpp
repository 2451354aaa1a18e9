#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Numbers as spreadsheets write them, whatever their locale.
namespace tdmacheck {

/// Whether a cell has digits and nothing but what may go with them.
bool looks_numeric(std::string_view cell);

/// With a point for a decimal comma, a hyphen for a typeset minus, and without the separators of thousands
/// that can be nothing else, as in "1.234,5".
std::string with_decimal_point(std::string_view number);

/// The numbers of one table, each with a decimal point. One such as "1,200" is thousands or a fraction as the
/// others show, and nothing if they do not.
std::vector<std::optional<std::string>> plain_numbers(std::span<const std::string_view> numbers,
                                                      char cell_separator);

struct scaled_number {
  /// A whole number of any length, without leading zeros.
  std::string digits;
  /// Whether only zeros were cut off.
  bool exact;
};

/// A decimal of any length, perhaps with an exponent, times 10^places. Nothing for other text, or from 10^60
/// on.
std::optional<scaled_number> scaled(std::string_view cell, int places);

/// "12" for "12", "12.0" or "12,0", of any length. Nothing for "1,000", or for "1E+15", which may be rounded.
std::optional<std::string> whole_number(std::string_view cell);

} // namespace tdmacheck
