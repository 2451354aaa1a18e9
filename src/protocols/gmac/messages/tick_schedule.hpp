#pragma once

#include "protocols/gmac/runs/trace.hpp"

namespace tdmacheck::gmac::lineage {

/// Throws limit_reached for a time that a trace cannot hold.
duration trace_time(wide time);

/// When one hardware clock ticks. Tick 0 is at time 0, and past what has been set it ticks at `usual_period`.
class tick_schedule {
public:
  explicit tick_schedule(duration usual_period) : usual_(usual_period) {}

  /// Adds `count` ticks, the last at `time`.
  void extend(ticks count, wide time);
  /// Adds as few ticks as reach `time` with no period above `longest`.
  void extend_to(wide time, duration longest) {
    extend(static_cast<ticks>(ceil_div(time - end_.time, longest)), time);
  }
  /// The tick at `time`, if there is one, comes after a message of that instant. Others come before.
  void yield_at(wide time) { yields_.push_back(trace_time(time)); }

  [[nodiscard]] duration time_of(ticks tick) const;
  /// The last tick at or before `time`.
  [[nodiscard]] ticks last_by(duration time) const;
  [[nodiscard]] ticks last_before_message(duration time) const;
  /// The schedule up to and including the tick `last`.
  [[nodiscard]] trace::clock up_to(ticks last) const;

private:
  struct piece {
    ticks tick;
    duration time;
    duration period;
  };

  template <class Field>
  [[nodiscard]] const piece& piece_with(std::int64_t value, Field field) const;

  duration usual_;
  std::vector<piece> pieces_;
  piece end_{0, 0, usual_};
  std::vector<duration> yields_;
};

} // namespace tdmacheck::gmac::lineage
