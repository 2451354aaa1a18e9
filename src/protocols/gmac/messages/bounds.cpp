#include "protocols/gmac/messages/bounds.hpp"

#include "protocols/gmac/constraints.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {

// From a message, a node needs at most one period for each tick that it counts. If the message is another
// node's, the first of those ticks may come at once, so each hop can save one period at the fast end.
wide margin(const fork& f, failure kind, const timing& time) {
  const wide to_message = wide{f.span} * time.k0;
  switch (kind) {
  case failure::late: return (to_message - f.sender_hops) * time.min - (to_message - time.guard) * time.max;
  case failure::early:
    return (to_message + time.k0 - 1 - time.guard - f.listener_hops) * time.min - to_message * time.max;
  default: return tail_constraint(time).slack();
  }
}

double in_ticks(wide length, const timing& time) {
  return 2 * static_cast<double>(length) / static_cast<double>(time.min + time.max);
}

guard_range proved_guards(std::span<const fork> forks, const timing& time) {
  // Each margin is linear in the guard.
  timing unguarded = time;
  unguarded.guard = 0;
  wide smallest = 1;
  wide largest = time.k0 - time.tail - 2;
  if (!forks.empty()) {
    wide late = margin(forks[0], failure::late, unguarded);
    wide early = margin(forks[0], failure::early, unguarded);
    for (const fork& f : forks) {
      if (!f.meets())
        return {1, 0};
      late = std::min(late, margin(f, failure::late, unguarded));
      early = std::min(early, margin(f, failure::early, unguarded));
    }
    smallest = std::max(smallest, floor_div(-late, time.max) + 1);
    largest = std::min(largest, ceil_div(early, time.min) - 1);
    if (const wide tail = margin(forks[0], failure::tail, unguarded); tail <= 0)
      smallest = time.min == time.max ? time.k0 : std::max(smallest, -tail / (time.max - time.min) + 1);
  }
  return smallest > largest ? guard_range{1, 0}
                            : guard_range{static_cast<ticks>(smallest), static_cast<ticks>(largest)};
}

} // namespace tdmacheck::gmac::lineage
