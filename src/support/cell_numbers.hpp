#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Numbers as spreadsheets write them, whatever their locale.
namespace tdmacheck {

/// Whether a cell has digits and nothing but what may go with them.
bool looks_numeric(std::string_view cell);

/// With a point for a decimal comma, a hyphen for a typeset minus, and without the separators of thousands
/// that can be nothing else, as in "1.234,5".
std::string with_decimal_point(std::string_view number);

/// The first of a table's numbers that, like "1,200", may be thousands although it would be read as a
/// fraction. The others settle that if they use the same mark for decimals.
std::optional<std::size_t> first_ambiguous(std::span<const std::string_view> numbers, char cell_separator);

} // namespace tdmacheck
