#pragma once

#include "protocols/gmac/configuration.hpp"

#include <array>
#include <map>

namespace tdmacheck::gmac::sampling {

/// How often a listener's counter was so many ticks ahead of the sender's as a message began. One that is
/// behind has a negative offset.
class offset_counts {
public:
  /// Larger offsets are rounded away from 0 to this many binary digits, which bounds the memory.
  static constexpr int exact_bits = 10;

  void add(ticks offset) {
    if (-small_limit <= offset && offset <= small_limit)
      ++small_[static_cast<std::size_t>(offset + small_limit)];
    else
      add_large(offset);
  }
  void add(const offset_counts& others);

  /// Of the offsets that occurred.
  [[nodiscard]] std::map<ticks, std::int64_t> counts() const;
  [[nodiscard]] std::int64_t total() const;
  /// The least size that at least `percent` of the offsets do not exceed; 0 if there are none.
  [[nodiscard]] ticks percentile(int percent) const;
  /// The largest size, not rounded.
  [[nodiscard]] ticks largest() const;

private:
  static constexpr ticks small_limit = ticks{1} << exact_bits;

  void add_large(ticks offset);

  std::array<std::int64_t, 2 * small_limit + 1> small_{};
  std::map<ticks, std::int64_t> large_;
  ticks largest_of_large_ = 0;
};

} // namespace tdmacheck::gmac::sampling
