#include "protocols/gmac/messages/pursuit.hpp"

#include "protocols/gmac/messages/witness.hpp"

#include <set>

namespace tdmacheck::gmac::lineage {
namespace {

bool pins(const race& r, const timing& clocks, const pursuit::acceptor& accept) {
  const std::optional<finish> times = pin(r, clocks);
  return times && accept(r, *times);
}

} // namespace

walks_with_lead pursuit::failing_walks(const doubt& open) {
  const reception& about = receptions()[open.about];
  game_.let_fail(open.failed);
  return {game_, open.about, losses_before(open.kind, about, config_.faults.losses).value(),
          fast_token(open.kind), least_failing_lead(open.kind, about, config_.time, config_.time.guard)};
}

bool pursuit::pin_worst(const doubt& open, const acceptor& accept) {
  game_.limits().check_time();
  std::optional<walk> worst =
      open.kind == slip::tail ? from_message(receptions()[open.about]) : failing_walks(open).next();
  return worst && pins(race_for(std::move(*worst), open.kind, config_.time), config_.time, accept);
}

/// While two perfect clocks idle from the start of the run, the others have time to reach any phase.
bool pursuit::pin_after_idling(const doubt& open, const acceptor& accept) {
  constexpr std::int64_t idle_frames = 1000;
  constexpr int most_walks = 100;
  walks_with_lead walks = failing_walks(open);
  for (int count = 0; count < most_walks; ++count) {
    std::optional<walk> path = walks.next(idle_frames);
    if (!path)
      break;
    if (!path->origin && pins(race_for(std::move(*path), open.kind, config_.time), config_.time, accept))
      return true;
  }
  return false;
}

/// Tokens on two perfect clocks that can miss everything may idle for any number of frames, and the game
/// tries only two. That matters to another clock that is in the race both before and after.
bool pursuit::depends_on_idle_time(const race& r) const {
  const timing& time = config_.time;
  std::set<node_id> seen;
  if (r.origin)
    seen.insert(r.origin->sender);
  std::set<node_id> seen_before_idling;
  std::array<bool, 2> is_on_perfect_clock{};
  for (const race::leg& leg : r.legs) {
    const bool is_perfect = time.of(leg.node).is_perfect();
    if (!is_perfect && seen_before_idling.contains(leg.node))
      return true;
    seen.insert(leg.node);
    is_on_perfect_clock[leg.fast ? 0 : 1] = is_perfect;
    if (is_on_perfect_clock[0] && is_on_perfect_clock[1])
      seen_before_idling = seen;
  }
  return false;
}

pursuit::outcome pursuit::settle(const doubt& open, const acceptor& accept) {
  constexpr int most_walks = 20'000;
  const timing& time = config_.time;
  const bool may_idle = open.span == outlook::endless;
  outcome result = outcome::impossible;
  walks_with_lead walks = failing_walks(open);
  int count = 0;
  while (std::optional<walk> path = walks.next()) {
    if (++count > most_walks)
      return outcome::too_many_walks;
    game_.limits().check_time();
    const race r = race_for(std::move(*path), open.kind, time);
    if (count > 1 && pins(r, time, accept))
      return outcome::accepted;
    const unrolled exact = unroll(r, time, game_.limits());
    if (exact.found && r.origin && accept(r, *exact.found))
      return outcome::accepted;
    if (!exact.decided)
      result = outcome::solver_gave_up;
    else if (exact.found || (may_idle && depends_on_idle_time(r)))
      result = outcome::no_run;
  }
  if (result == outcome::no_run && may_idle && pin_after_idling(open, accept))
    return outcome::accepted;
  return result;
}

// A cycle of the game gains time in every lap: by the clocks' tolerance or, with all clocks in step, by a
// tick at each hop of one of the tokens.
void pursuit::drift_apart(const doubt& split, const acceptor& accept) {
  const timing& time = config_.time;
  timing in_step = time;
  set_periods(in_step, {{.min = time.common_period(), .max = time.common_period()}});
  const std::int64_t receptions_a_frame = std::int64_t{receptions().size()} + receptions().nodes();
  game_.let_fail(split.failed);
  for (std::int64_t frames = 1;; frames *= 2) {
    game_.limits().check();
    // The last try failed, so the run takes at least half as many frames.
    check_run_length(wide{frames / 2} * receptions_a_frame);
    trace_time(wide{frames} * time.frame * time.k0 * time.max);
    const walk path = walk_apart(game_, split.about, config_.faults.losses, frames);
    for (const slip kind : {slip::late, slip::early}) {
      const race r = race_for(path, kind, time);
      if (pins(r, time, accept) || pins(r, in_step, accept))
        return;
    }
  }
}

} // namespace tdmacheck::gmac::lineage
