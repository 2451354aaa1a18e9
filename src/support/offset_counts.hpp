#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace tdmacheck {

/// How often each offset between two clocks occurred in a simulation.
class offset_counts {
public:
  /// Larger offsets are rounded away from 0 to this many binary digits, which bounds the memory.
  static constexpr int exact_bits = 10;

  void add(std::int64_t offset) {
    if (-small_limit <= offset && offset <= small_limit)
      ++small_[static_cast<std::size_t>(offset + small_limit)];
    else
      add_large(offset);
  }
  void add(const offset_counts& others);

  /// Of the offsets that occurred.
  [[nodiscard]] std::map<std::int64_t, std::int64_t> counts() const;
  [[nodiscard]] std::int64_t total() const;
  /// The least size that at least `percent` of the offsets do not exceed; 0 if there are none.
  [[nodiscard]] std::int64_t percentile(int percent) const;
  /// The largest size, not rounded.
  [[nodiscard]] std::int64_t largest() const;

private:
  static constexpr std::int64_t small_limit = std::int64_t{1} << exact_bits;

  void add_large(std::int64_t offset);

  std::array<std::int64_t, 2 * small_limit + 1> small_{};
  std::map<std::int64_t, std::int64_t> large_;
  std::int64_t largest_of_large_ = 0;
};

} // namespace tdmacheck
