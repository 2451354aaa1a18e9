#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tdmacheck {

/// Without white space at either end, no-break spaces included.
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// Whether this byte of UTF-8 is the first of a code point.
constexpr bool begins_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
/// With the middle left out past `most` letters.
std::string shortened(std::string_view text, std::size_t most);

/// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// "a, b and c", ending in "and 12 more" where there are more than `most`.
std::string enumerate(std::span<const std::string> items, std::size_t most = 12);

/// "1 node", "2,500 nodes".
std::string counted(std::int64_t count, std::string_view noun);
std::string with_thousands(std::int64_t number);

/// A bound in three digits, rounded so that it stays one.
std::string upper_bound_text(double bound);
std::string lower_bound_text(double bound);

std::optional<std::int64_t> parse_integer(std::string_view text);

/// The candidate with the smallest edit distance to `word`.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

} // namespace tdmacheck
