#include "protocols/gmac/messages/pursuit.hpp"

#include "protocols/gmac/messages/witness.hpp"

#include <cassert>
#include <set>

namespace tdmacheck::gmac::lineage {
namespace {

bool pins(const race& r, const timing& clocks, const pursuit::acceptor& accept) {
  const std::optional<finish> times = pin(r, clocks);
  return times && accept(r, *times);
}

/// Whether a clock that can shift has a pause between two of its parts in the race.
bool has_pause(const race& r, const timing& time) {
  std::set<node_id> seen;
  if (r.origin)
    seen.insert(r.origin->sender);
  return std::ranges::any_of(r.legs, [&](const race::leg& leg) {
    return !seen.insert(leg.node).second && !time.of(leg.node).is_perfect();
  });
}

/// In so many frames every clock of the race that can shift at all can reach any phase.
wide frames_to_any_phase(const race& r, const timing& time) {
  constexpr wide to_spare = 2;
  wide frames = 0;
  for (const race::leg& leg : r.legs)
    if (const periods clock = time.of(leg.node); !clock.is_perfect())
      frames = std::max(frames, ceil_div(clock.max, wide{clock.max - clock.min} * time.frame * time.k0));
  return frames + to_spare;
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

pursuit::outcome pursuit::unroll_and_offer(const race& r, const acceptor& accept) {
  unrolled exact = unroll_in_stages(r, config_.time);
  if (!exact.decided)
    exact = unroll(r, config_.time, game_.limits());
  if (!exact.decided)
    return outcome::solver_gave_up;
  if (!exact.found)
    return outcome::impossible;
  return accept(r, *exact.found) ? outcome::accepted : outcome::no_run;
}

// Tokens on two perfect clocks that can miss everything may idle for any number of frames, and the game tries
// only the fewest. More frames only give the other clocks more time to shift. So the walk that idles until
// they can reach any phase has a finish if any of those walks has one.
pursuit::outcome pursuit::settle_with_idling(const walks_with_lead& walks, const race& shortest,
                                             const acceptor& accept) {
  constexpr wide most_frames = 10'000;
  const timing& time = config_.time;
  const wide needed = frames_to_any_phase(shortest, time);
  std::optional<walk> path = walks.with_idling(static_cast<std::int64_t>(std::min(needed, most_frames)));
  assert(path || shortest.origin);
  if (!path)
    return outcome::impossible;
  const race r = race_for(std::move(*path), shortest.kind, time);
  if (pins(r, time, accept))
    return outcome::accepted;
  if (needed > most_frames)
    return outcome::no_run;
  return unroll_and_offer(r, accept);
}

pursuit::outcome pursuit::settle(const doubt& open, const acceptor& accept) {
  constexpr int most_walks = 20'000;
  const timing& time = config_.time;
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
    // The unrolling leaves first legs free, which from the start of the run they are only after idling.
    const acceptor none = [](const race&, const finish&) { return false; };
    outcome found = unroll_and_offer(r, r.origin ? accept : none);
    if ((found == outcome::no_run && !r.origin) || (found == outcome::impossible && has_pause(r, time)))
      found = settle_with_idling(walks, r, accept);
    if (found == outcome::accepted)
      return found;
    if (found != outcome::impossible)
      result = found;
  }
  return result;
}

// A cycle of the game gains time in every lap: by the clocks' tolerance or, with all clocks in step, by a
// tick at each hop of one of the tokens.
void pursuit::drift_apart(const doubt& split, const acceptor& accept) {
  const timing& time = config_.time;
  timing in_step = time;
  set_periods(in_step, {{.min = time.common_period(), .max = time.common_period()}});
  const std::int64_t receptions_a_frame = std::int64_t{receptions().size()} + receptions().nodes();
  // In the published model both tokens hop, so either may be the fast one.
  std::vector<slip> kinds{slip::late};
  if (!config_.is_ideal())
    kinds.push_back(slip::early);
  game_.let_fail(split.failed);
  for (std::int64_t frames = 1;; frames *= 2) {
    game_.limits().check();
    // The last try failed, so the run takes at least half as many frames.
    check_run_length(wide{frames / 2} * receptions_a_frame);
    trace_time(wide{frames} * time.frame * time.k0 * time.max);
    const walk path = walk_apart(game_, split.about, config_.faults.losses, frames);
    for (const slip kind : kinds) {
      const race r = race_for(path, kind, time);
      if (pins(r, time, accept) || pins(r, in_step, accept))
        return;
    }
  }
}

} // namespace tdmacheck::gmac::lineage
