#pragma once

#include "tdma/trace.hpp"

namespace tdmacheck::lineage {

/// Throws limit_reached for a time that a trace cannot hold.
tdma::duration trace_time(wide time);

/// When one hardware clock ticks. Tick 0 is at time 0, and past what has been set it ticks at the period max.
class tick_schedule {
public:
  explicit tick_schedule(const tdma::timing& time) : max_(time.max) {}

  /// Adds `count` ticks, the last at `time`.
  void extend(tdma::ticks count, wide time);
  /// Adds as few ticks as reach `time`.
  void extend_to(wide time) { extend(static_cast<tdma::ticks>(ceil_div(time - end_.time, max_)), time); }
  /// The tick at `time`, if there is one, comes after a message of that instant. Others come before.
  void yield_at(wide time) { yields_.push_back(trace_time(time)); }

  [[nodiscard]] tdma::duration time_of(tdma::ticks tick) const;
  /// The last tick at or before `time`.
  [[nodiscard]] tdma::ticks last_by(tdma::duration time) const;
  [[nodiscard]] tdma::ticks last_before_message(tdma::duration time) const;
  /// The schedule up to and including the tick `last`.
  [[nodiscard]] tdma::trace::clock up_to(tdma::ticks last) const;

private:
  struct piece {
    tdma::ticks tick;
    tdma::duration time;
    tdma::duration period;
  };

  template <class Field>
  [[nodiscard]] const piece& piece_with(std::int64_t value, Field field) const;

  tdma::duration max_;
  std::vector<piece> pieces_;
  piece end_{0, 0, max_};
  std::vector<tdma::duration> yields_;
};

} // namespace tdmacheck::lineage
