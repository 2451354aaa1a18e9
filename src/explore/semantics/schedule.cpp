#include "explore/semantics/schedule.hpp"

#include <algorithm>

namespace tdmacheck::explore {
namespace {

using zone::bound;

std::int64_t times(std::int64_t value, std::int64_t scale) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(value, scale, &product))
    throw zone::bound_overflow();
  return product;
}

/// The leg on a grid of 1/scale, where a strict bound is a weak one a step further in.
leg on_grid(leg l, std::int64_t scale) {
  for (conjunction* constraints : {&l.invariant, &l.guard})
    for (zone::constraint& c : *constraints) {
      std::int64_t steps = times(c.limit.value(), scale);
      if (c.limit.is_strict())
        --steps;
      c.limit = bound::at_most(steps);
    }
  for (model::clock_reset& reset : l.resets)
    reset.value = times(reset.value, scale);
  for (tick_series& series : l.ticks) {
    series.every.min = times(series.every.min, scale);
    series.every.max = times(series.every.max, scale);
  }
  return l;
}

std::optional<model::run> schedule_on_grid(const std::vector<leg>& path, std::size_t clocks,
                                           std::int64_t scale) {
  // Going backward finds the valuations at each leg's last moment from which the rest is possible.
  // Going forward, the lower bounds of each leg's last moment decide its delay.
  std::vector<std::int64_t> lowest(path.size() * (clocks + 1));
  std::vector<zone::dbm> landings; // The last leap's comes first.
  zone::dbm wanted = exact_universe(clocks);
  for (std::size_t k = path.size(); k-- > 0;) {
    const leg l = on_grid(path[k], scale);
    if (!l.ticks.empty())
      landings.push_back(wanted);
    if (!before_move(wanted, l))
      return std::nullopt;
    for (zone::clock_id x = 1; x <= clocks; ++x)
      lowest[k * (clocks + 1) + x] = -wanted.at(0, x).value();
    if (!before_stay(wanted, l))
      return std::nullopt;
  }
  if (!holds_zero(wanted))
    return std::nullopt;

  model::run result{.scale = scale};
  std::vector<std::int64_t> valuation(clocks + 1);
  bound elapsed = bound::at_most(0); // As a bound, so that its overflow is caught.
  for (std::size_t k = 0; k < path.size(); ++k) {
    std::int64_t delay = 0;
    for (std::size_t x = 1; x <= clocks; ++x)
      delay = std::max(delay, lowest[k * (clocks + 1) + x] - valuation[x]);
    elapsed = elapsed + bound::at_most(delay);
    for (std::int64_t& value : std::span(valuation).subspan(1))
      value += delay;
    for (const model::clock_reset& reset : path[k].resets)
      valuation[reset.clock] =
          (bound::at_most(valuation[reset.source]) + bound::at_most(times(reset.value, scale))).value();
    result.steps.push_back({.delay = delay, .edges = path[k].participants});
    if (!path[k].ticks.empty()) {
      const std::int64_t duration =
          unfold_leap(on_grid(path[k], scale).ticks, landings.back(), valuation, result.steps);
      elapsed = elapsed + bound::at_most(duration);
      landings.pop_back();
    }
  }
  return result;
}

/// Wholes, halves, tenths, hundredths and so on: the units that decimals write exactly.
std::int64_t finer(std::int64_t scale) {
  if (scale == 1)
    return 2;
  if (scale == 2)
    return 10;
  return 10 * scale;
}

bool before_reset(zone::dbm& wanted, const model::clock_reset& reset) {
  if (reset.source == reset.clock) {
    if (!wanted.constrain({0, reset.clock, bound::at_most(-reset.value)}))
      return false;
    wanted.assign(reset.clock, reset.clock, -reset.value);
    return true;
  }
  if (!wanted.constrain({reset.clock, reset.source, bound::at_most(reset.value)}) ||
      !wanted.constrain({reset.source, reset.clock, bound::at_most(-reset.value)}))
    return false;
  wanted.release(reset.clock);
  return true;
}

} // namespace

leg stay_of(stepper& steps) {
  leg result;
  steps.invariant(result.invariant);
  result.may_delay = steps.may_delay(result.stopped);
  return result;
}

leg leg_of(stepper& steps, const stepper::move& m) {
  leg result = stay_of(steps);
  result.guard.assign(steps.guard(m).begin(), steps.guard(m).end());
  result.participants.assign(steps.participants(m).begin(), steps.participants(m).end());
  // A move that faults ends its path, so its resets do not matter.
  steps.try_fire(m);
  result.resets.assign(steps.state().resets().begin(), steps.state().resets().end());
  steps.state().undo();
  return result;
}

bool before_move(zone::dbm& wanted, const leg& l) {
  if (!l.ticks.empty() && !before_leap(wanted, l.ticks))
    return false;
  for (auto reset = l.resets.rbegin(); reset != l.resets.rend(); ++reset)
    if (!before_reset(wanted, *reset))
      return false;
  return wanted.constrain(l.guard) && wanted.constrain(l.invariant);
}

bool before_stay(zone::dbm& wanted, const leg& l) {
  assert(l.stopped.empty());
  if (l.may_delay)
    wanted.past();
  return wanted.constrain(l.invariant);
}

model::run schedule(const std::vector<leg>& path, std::size_t clocks) {
  // A cycle of constraints between the path's moments has at most one strict bound for each of them, so a
  // grid finer than their number loses no solution.
  for (std::int64_t scale = 1;; scale = finer(scale)) {
    if (std::optional<model::run> found = schedule_on_grid(path, clocks, scale))
      return std::move(*found);
    if (scale > std::ssize(path) + 1)
      throw std::logic_error("a path of the zone graph has no timed run");
  }
}

void join_delays(model::run& run) {
  std::vector<model::run::step> kept;
  const model::run marks{.from = run.from, .loop = run.loop};
  const auto drop_idle = [&] {
    if (!kept.empty() && kept.back().edges.empty() && kept.back().delay == 0)
      kept.pop_back();
  };
  for (std::size_t k = 0; k < run.steps.size(); ++k) {
    const bool marked = k == marks.from || k == marks.loop;
    if (marked)
      drop_idle();
    if (k == marks.from)
      run.from = kept.size();
    if (k == marks.loop)
      run.loop = kept.size();
    if (marked || kept.empty() || !kept.back().edges.empty())
      kept.push_back({.delay = 0, .edges = {}});
    kept.back().delay += run.steps[k].delay;
    kept.back().edges = std::move(run.steps[k].edges);
  }
  drop_idle();
  run.steps = std::move(kept);
}

} // namespace tdmacheck::explore
