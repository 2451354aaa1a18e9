#pragma once

#include "protocols/gmac/configuration.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {

/// Where one node is in its frames at each tick of its hardware clock, so that a run costs by messages and
/// not by ticks. A position counts k0 for each slot since the start, and the ticks of the current one.
class frame_counter {
public:
  /// For the last tick before its latest message, or a later one.
  [[nodiscard]] std::int64_t position_at(ticks tick) const {
    if (tick < base_tick_)
      return held_position_;
    return base_position_ + (tick - base_tick_);
  }

  /// The first tick after its latest message.
  [[nodiscard]] ticks base_tick() const { return base_tick_; }

  /// The node hears or sends a message, which begins after its tick `last`.
  void hear(ticks last, const timing& time) {
    held_position_ = position_at(last);
    base_tick_ = last + 1;
    base_position_ = (held_position_ + 1) / time.k0 * time.k0 + time.guard + 1;
  }

  /// The first tick after its latest message at which it is at `position` or past it.
  [[nodiscard]] ticks tick_that_reaches(std::int64_t position) const {
    return base_tick_ + std::max<ticks>(position - base_position_, 0);
  }

  /// The tick at which its next message begins, if it hears nothing meanwhile.
  [[nodiscard]] ticks sending_tick(slot own, const timing& time) const {
    const ticks frame_ticks = time.frame * time.k0;
    const ticks ahead = (own * time.k0 + time.guard - base_position_) % frame_ticks;
    if (ahead < 0)
      return base_tick_ + ahead + frame_ticks;
    return base_tick_ + ahead;
  }

private:
  ticks base_tick_ = 0;
  std::int64_t base_position_ = 0;
  /// Until the base tick.
  std::int64_t held_position_ = 0;
};

} // namespace tdmacheck::gmac::lineage
