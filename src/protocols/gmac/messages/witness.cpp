#include "protocols/gmac/messages/witness.hpp"

#include <algorithm>
#include <cassert>
#include <map>

namespace tdmacheck::gmac::lineage {
namespace {

/// When a message begins, if none before it is missed.
duration time_of(message last, const timetable& receptions, std::span<const tick_schedule> clocks,
                 const timing& time) {
  std::vector<message> ancestry;
  for (message m = last; m.at >= 0; m = receptions.parent(m))
    ancestry.push_back(m);
  duration now = clocks[ancestry.back().sender].time_of(ancestry.back().at * time.k0 + time.guard);
  for (std::size_t k = ancestry.size() - 1; k-- > 0;) {
    const tick_schedule& clock = clocks[ancestry[k].sender];
    now = clock.time_of(clock.last_by(trace_time(now)) + (ancestry[k].at - ancestry[k + 1].at) * time.k0);
  }
  return trace_time(now);
}

/// For each node of a finish, the first tick that it fixes.
std::map<node_id, wide> first_ticks(const race& r, const finish& times) {
  std::map<node_id, wide> first{{r.origin.value().sender, 0}};
  for (std::size_t k = 0; k < times.size(); ++k)
    first.try_emplace(r.legs[k].node, times[k].before);
  return first;
}

/// Where a race lies in a run.
struct placement {
  duration begins = 0;
  /// To be added to its slots.
  slot shift = 0;
};

/// Gives each node of a race the phase that its first leg needs.
///
/// Hardware clocks ignore the protocol. So each runs fast until it is the right amount ahead, and all then
/// keep the common period until the fork's message comes round, however many frames that takes. Perfect
/// clocks cannot shift, so phases are counted from theirs.
placement run_up(const race& r, const finish& times, const timetable& receptions,
                 std::span<tick_schedule> clocks, const timing& time) {
  const duration period = time.common_period();
  const std::map<node_id, wide> first = first_ticks(r, times);
  wide perfect_phase = 0;
  for (const auto& [node, tick] : first)
    if (time.of(node).is_perfect())
      perfect_phase = tick;
  wide ready = 0;
  for (const auto& [node, tick] : first) {
    const wide ahead = ceil_div(tick - perfect_phase, period) * period - (tick - perfect_phase);
    assert(ahead == 0 || time.of(node).min < period);
    const wide count = ahead == 0 ? 0 : ceil_div(ahead, period - time.of(node).min);
    clocks[node].extend(static_cast<ticks>(count), count * period - ahead);
    ready = std::max(ready, count * period - ahead - tick);
  }

  constexpr wide most_frames = 12'000'000; // time_of lists a message for each.
  message origin{r.origin->sender, modulo(r.origin->at, time.frame)};
  duration begins = time_of(origin, receptions, clocks, time);
  while (begins < ready) {
    const wide frames = ceil_div(ready - begins, wide{time.frame} * time.k0 * period);
    check_run_length(frames * std::ssize(clocks));
    if (frames > most_frames)
      throw limit_reached("a run to the violation would need more than the limit of 12,000,000 frames");
    origin.at += static_cast<slot>(frames) * time.frame;
    begins = time_of(origin, receptions, clocks, time);
  }
  for (const auto& [node, tick] : first)
    clocks[node].extend_to(begins + tick, period);
  return {.begins = begins, .shift = origin.at - r.origin->at};
}

} // namespace

std::optional<trace> witness(const configuration& config, const timetable& receptions, const race& r,
                             const finish& times, std::size_t most_listed, const budget& limits) {
  const timing& time = config.time;
  std::vector<tick_schedule> clocks(config.graph().size(), tick_schedule(time.common_period()));
  const placement place = r.origin ? run_up(r, times, receptions, clocks, time) : placement{};
  const auto last_slow_leg =
      std::find_if(r.legs.rbegin(), r.legs.rend(), [](const race::leg& l) { return !l.fast; });
  wide horizon = place.begins;
  for (std::size_t k = 0; k < times.size(); ++k) {
    const race::leg& leg = r.legs[k];
    const leg_times& when = times[k];
    tick_schedule& clock = clocks[leg.node];
    clock.extend_to(place.begins + when.before, time.of(leg.node).max);
    clock.extend(1, place.begins + when.after);
    clock.extend(leg.count - 1, place.begins + when.end);
    if (when.after == when.heard)
      clock.yield_at(place.begins + when.after);
    // A late listener's last leg ends as it enters the slot, which at a tie must be after the message.
    if (r.kind == slip::late && last_slow_leg != r.legs.rend() && &leg == &*last_slow_leg)
      clock.yield_at(place.begins + when.end);
    horizon = std::max(horizon, place.begins + when.end);
  }
  horizon += 2 * wide{time.frame} * time.k0 * time.max;
  return simulate(config, clocks, shifted(r.faults, place.shift), horizon, most_listed, limits);
}

} // namespace tdmacheck::gmac::lineage
