#include "protocols/gmac/messages/tick_schedule.hpp"

#include "support/budget.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {

duration trace_time(wide time) {
  if (time > INT64_MAX - 2 * max_period)
    throw limit_reached("a trace's times pass 64 bits; fewer digits in min, max or ppm would help");
  return static_cast<duration>(time);
}

void tick_schedule::extend(ticks count, wide time) {
  if (count == 0)
    return;
  const duration length = trace_time(time) - end_.time;
  const duration period = length / count;
  const ticks longer = length % count;
  if (longer != 0)
    pieces_.push_back({end_.tick, end_.time, period + 1});
  pieces_.push_back({end_.tick + longer, end_.time + longer * (period + 1), period});
  end_ = {end_.tick + count, end_.time + length, usual_};
}

template <class Field>
const tick_schedule::piece& tick_schedule::piece_with(std::int64_t value, Field field) const {
  return value >= end_.*field ? end_ : std::ranges::upper_bound(pieces_, value, {}, field)[-1];
}

duration tick_schedule::time_of(ticks tick) const {
  const piece& p = piece_with(tick, &piece::tick);
  // A tick that far off may be planned, but it is never reached.
  return static_cast<duration>(std::min<wide>(p.time + wide{tick - p.tick} * p.period, INT64_MAX));
}

ticks tick_schedule::last_by(duration time) const {
  const piece& p = piece_with(time, &piece::time);
  return p.tick + (time - p.time) / p.period;
}

ticks tick_schedule::last_before_message(duration time) const {
  return last_by(std::ranges::binary_search(yields_, time) ? time - 1 : time);
}

trace::clock tick_schedule::up_to(ticks last) const {
  trace::clock clock;
  const auto add = [&](const piece& from, ticks end) {
    const ticks count = std::min(end, last) - from.tick;
    if (count <= 0)
      return;
    if (!clock.stretches.empty() && clock.stretches.back().period == from.period)
      clock.stretches.back().count += count;
    else
      clock.stretches.push_back({count, from.period});
  };
  for (std::size_t k = 0; k < pieces_.size(); ++k)
    add(pieces_[k], k + 1 < pieces_.size() ? pieces_[k + 1].tick : end_.tick);
  add(end_, last);
  std::ranges::copy_if(yields_, std::back_inserter(clock.yields),
                       [&](duration time) { return time <= time_of(last); });
  return clock;
}

} // namespace tdmacheck::gmac::lineage
