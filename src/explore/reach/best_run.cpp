#include "explore/reach/best_run.hpp"

#include "explore/reach/search.hpp"
#include "model/clocks.hpp"
#include "support/numbers.hpp"

#include <cassert>

namespace tdmacheck::explore {

outcome shortest_run(const model::network& net, const model::formula& goal, search_options options,
                     const budget& limits) {
  options.want_run = true;
  question asked{.by_levels = true};
  asked.goals.push_back({.holds = goal});
  return search(net, asked, options, limits);
}

// Branch and bound on a clock that nothing resets. Extrapolation keeps its lower bounds up to the known run's
// time, and a zone that begins no earlier than the best arrival so far leads to nothing better.
fastest_outcome fastest_run(model::instance& system, const model::formula& goal, const model::run& known,
                            const search_options& options, const budget& limits) {
  model::refuse_stopwatches(system.net(), "--fastest");
  wide duration = 0;
  for (const model::run::step& each : known.steps)
    duration += each.delay;
  const auto horizon = static_cast<std::int64_t>(duration / known.scale) + 1;
  const model::formula before_horizon = system.negation(system.add_timer(horizon));
  const model::network& net = system.net();
  const auto timer = static_cast<zone::clock_id>(net.clocks());

  // A bound on 0 - timer, so the loosest is the earliest.
  zone::bound earliest = zone::bound::at_most(-horizon);
  question asked{.inspect = {}, .observed = {goal, before_horizon}, .allows_symmetry = true};
  asked.inspect = [&](stepper& steps, const zone::dbm& z) {
    for (const conjunction& piece : pieces_of(goal, steps, z))
      if (zone::dbm part = z; part.constrain(piece))
        earliest = std::max(earliest, part.at(0, timer));
    return std::nullopt;
  };
  asked.is_worth_expanding = [&](const zone::dbm& z) { return z.at(0, timer) > earliest; };
  outcome all = search(net, asked, options, limits);
  if (all.kind != outcome::end::exhausted)
    return {.done = std::move(all)};

  const std::int64_t time = -earliest.value();
  assert(time < horizon);
  zone::constraint in_time{.left = timer, .right = 0, .limit = zone::bound::at_most(time)};
  fastest_outcome found{};
  if (earliest.is_strict()) {
    in_time.limit = zone::bound::less(time + 1);
    found.infimum = time;
  }
  asked.inspect = [&](stepper& steps, const zone::dbm& z) -> std::optional<conjunction> {
    for (conjunction piece : pieces_of(goal, steps, z)) {
      piece.push_back(in_time);
      if (zone::dbm(z).constrain(piece))
        return piece;
    }
    return std::nullopt;
  };
  asked.is_worth_expanding = [&](const zone::dbm& z) { return z.at(0, timer) >= earliest; };
  found.done = search(net, asked, options, limits);
  return found;
}

} // namespace tdmacheck::explore
