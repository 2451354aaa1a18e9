#pragma once

#include <bit>
#include <cstdint>
#include <optional>

/// A cell or term holds a double as its 64 bits. A double that the search cannot know, such as a random draw,
/// is a signalling NaN, which no arithmetic makes. Its payload says where it came from, as an index into
/// `program::unknowns`.
namespace tdmacheck::model {

inline constexpr std::int64_t first_unknown = 0x7FF4'0000'0000'0000;

inline std::int64_t bits_of(double value) { return std::bit_cast<std::int64_t>(value); }
inline double double_of(std::int64_t bits) { return std::bit_cast<double>(bits); }

/// Unset for a double that is known.
inline std::optional<std::size_t> origin_of_unknown(std::int64_t bits) {
  if (bits < first_unknown || bits > first_unknown + UINT32_MAX)
    return std::nullopt;
  return static_cast<std::size_t>(bits - first_unknown);
}

} // namespace tdmacheck::model
