#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tdmacheck::replay {

/// One symbol as it stands, or a fold: symbols that each equal the one `distance` places before.
struct stretch {
  std::size_t first;
  std::size_t length = 1;
  std::optional<std::size_t> distance{};

  [[nodiscard]] std::size_t end() const { return first + length; }
  /// How often it repeats the block just before it. Zero if it repeats something further back, or nothing.
  [[nodiscard]] std::size_t rounds() const {
    if (!distance)
      return 0;
    return length / *distance;
  }
};

/// Covers `symbols` with stretches, in order. A fold of a block just before it has whole rounds.
std::vector<stretch> folded(std::span<const std::uint32_t> symbols);

} // namespace tdmacheck::replay
