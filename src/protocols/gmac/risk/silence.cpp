#include "protocols/gmac/risk/silence.hpp"

#include "protocol/range_search.hpp"

namespace tdmacheck::gmac::risk {

using protocol::last_passing;

// With the airtime fixed, a late listener depends on the guard alone, and the other slips on the tail alone.
std::optional<silence> shortest_silence(model& leads, const configuration& config, ticks airtime,
                                        silence least, precision judged, const budget& limits) {
  const double acceptable = config.acceptable_risk.value();
  const auto timing_of = [&](ticks guard, ticks tail) {
    timing time = config.time;
    time.k0 = guard + airtime + tail;
    time.guard = guard;
    time.tail = tail;
    return time;
  };
  const auto passes = [&](ticks guard, ticks tail) {
    limits.check_time();
    if (judged == precision::rough)
      return leads.roughly(timing_of(guard, tail), limits).low <= acceptable;
    return leads.meets(timing_of(guard, tail), acceptable, limits);
  };
  const ticks most = std::max({leads.reach(), least.guard, least.tail});
  if (!passes(most, most)) {
    // If the lower bound passes, the rest is what the model leaves out, and a longer slot will not help.
    if (leads.roughly(timing_of(most / 2, most / 2), limits).low <= acceptable)
      return std::nullopt;
    return silence{.guard = most / 2, .tail = most / 2};
  }
  const ticks shortest_guard =
      1 + last_passing(least.guard - 1, most, [&](ticks g) { return !passes(g, most); });
  const ticks shortest_tail =
      1 + last_passing(least.tail - 1, most, [&](ticks t) { return !passes(most, t); });
  silence best{.guard = most, .tail = most};
  ticks tail = most;
  for (ticks guard = shortest_guard; guard + shortest_tail < best.guard + best.tail; ++guard) {
    tail = 1 + last_passing(shortest_tail - 1, tail - 1, [&](ticks t) { return !passes(guard, t); });
    if (guard + tail < best.guard + best.tail)
      best = {.guard = guard, .tail = tail};
  }
  return best;
}

} // namespace tdmacheck::gmac::risk
