#include "protocols/gmac/messages/witness.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {
namespace {

duration time_of(message last, const forest& lineages, std::span<const tick_schedule> clocks,
                 const timing& time) {
  std::vector<message> ancestry;
  for (message m = last; m.at >= 0; m = lineages.parent(m))
    ancestry.push_back(m);
  duration now = clocks[ancestry.back().sender].time_of(ancestry.back().at * time.k0 + time.guard);
  for (std::size_t k = ancestry.size() - 1; k-- > 0;) {
    const tick_schedule& clock = clocks[ancestry[k].sender];
    now = clock.time_of(clock.last_by(trace_time(now)) + (ancestry[k].at - ancestry[k + 1].at) * time.k0);
  }
  return trace_time(now);
}

/// Gives each node of a race the phase that its first leg needs, and returns when the race then begins.
///
/// Hardware clocks ignore the protocol. So each runs fast until it is the right amount ahead, and all then
/// keep one period until the fork's message comes round, however many frames that takes.
duration run_up(const race& r, const finish& times, const forest& lineages, std::span<tick_schedule> clocks,
                const timing& time) {
  std::vector<bool> placed(clocks.size());
  placed[r.origin->sender] = true;
  wide ready = 0;
  for (std::size_t k = 0; k < times.size(); ++k) {
    const node_id node = r.legs[k].node;
    if (placed[node])
      continue;
    placed[node] = true;
    const wide ahead = ceil_div(times[k].before, time.max) * time.max - times[k].before;
    const wide count = ahead == 0 ? 0 : ceil_div(ahead, time.max - time.min);
    clocks[node].extend(static_cast<ticks>(count), count * time.max - ahead);
    ready = std::max(ready, count * time.max - ahead - times[k].before);
  }
  const wide frame_time = wide{time.frame} * time.k0 * time.max;
  message origin{r.origin->sender, modulo(r.origin->at, time.frame)};
  for (;;) {
    const duration begins = time_of(origin, lineages, clocks, time);
    if (begins >= ready)
      return begins;
    const wide frames = ceil_div(ready - begins, frame_time);
    check_run_length(frames * std::ssize(clocks));
    if (constexpr wide most_frames = 12'000'000; frames > most_frames) // time_of lists a message for each.
      throw limit_reached("a run to the violation would need more than the limit of 12,000,000 frames");
    origin.at += static_cast<slot>(frames) * time.frame;
  }
}

} // namespace

std::optional<trace> witness(const configuration& config, const forest& lineages, const race& r,
                             const finish& times, std::size_t most_listed, const budget& limits) {
  const timing& time = config.time;
  std::vector<tick_schedule> clocks(config.graph().size(), tick_schedule(time));
  const duration begins = r.origin ? run_up(r, times, lineages, clocks, time) : 0;
  if (r.origin)
    clocks[r.origin->sender].extend_to(begins);
  wide horizon = begins;
  for (std::size_t k = 0; k < times.size(); ++k) {
    tick_schedule& clock = clocks[r.legs[k].node];
    const leg_times& leg = times[k];
    clock.extend_to(begins + leg.before);
    clock.extend(1, begins + leg.after);
    clock.extend(r.legs[k].count - 1, begins + leg.end);
    if (leg.after == leg.heard)
      clock.yield_at(begins + leg.after);
    // A late listener's last leg ends as it enters the slot, which at a tie must be after the message.
    if (r.kind == failure::late && r.legs[k].node == r.listener && !r.legs[k].fast &&
        std::none_of(&r.legs[k] + 1, r.legs.data() + r.legs.size(),
                     [](const race::leg& l) { return !l.fast; }))
      clock.yield_at(begins + leg.end);
    horizon = std::max(horizon, begins + leg.end);
  }
  return simulate(config, clocks, horizon + 2 * wide{time.frame} * time.k0 * time.max, most_listed, limits);
}

} // namespace tdmacheck::gmac::lineage
