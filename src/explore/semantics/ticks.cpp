#include "explore/semantics/ticks.hpp"

#include "support/numbers.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace tdmacheck::explore {
namespace {

using zone::bound;
using zone::clock_id;

bound at_most_times(std::int64_t count, std::int64_t length) {
  const wide product = wide{count} * length;
  if (product > bound::largest_value || product < -bound::largest_value)
    throw zone::bound_overflow();
  return bound::at_most(static_cast<std::int64_t>(product));
}

/// Three clocks at the end of a leap, which tell the time since three moments.
struct moments {
  /// The last tick before the leap.
  clock_id earlier_tick;
  clock_id leap_began;
  clock_id last_tick;
};

// The ticks between the two can be placed exactly if their distance lies between `count` shortest and `count`
// longest periods, and if all of them still fit after the leap began: it is too late for a tick before that.
std::array<zone::constraint, 4> constraints_of_ticks(const period& every, std::int64_t count, moments since) {
  assert(count > 0);
  return {{{since.last_tick, 0, bound::at_most(every.max)},
           {since.earlier_tick, since.last_tick, at_most_times(count, every.max)},
           {since.last_tick, since.earlier_tick, at_most_times(-count, every.min)},
           {since.last_tick, since.leap_began, at_most_times(1 - count, every.min)}}};
}

void pin(zone::dbm& z, clock_id clock, std::int64_t value) {
  narrow(z, std::array<zone::constraint, 2>{
                {{clock, 0, bound::at_most(value)}, {0, clock, bound::at_most(-value)}}});
}

struct timed_tick {
  /// From the beginning of the leap.
  std::int64_t time;
  const std::vector<model::participant>* transition;
};

/// Each tick comes as early as it can, if the last is to be at `last`.
void place_ticks(const tick_series& series, std::int64_t previous, std::int64_t last,
                 std::vector<timed_tick>& ticks) {
  assert(std::ssize(series.transitions) == series.count);
  std::int64_t remaining = series.count;
  for (const std::vector<model::participant>& transition : series.transitions) {
    --remaining;
    previous = std::max({previous + series.every.min, std::int64_t{0}, last - remaining * series.every.max});
    ticks.push_back({.time = previous, .transition = &transition});
  }
  assert(series.count == 0 || previous == last);
}

} // namespace

bool awaits(std::span<const zone::constraint> guard, const period& every) {
  const zone::constraint is_due{0, every.clock, bound::at_most(-every.min)};
  const auto adds_nothing = [&](const zone::constraint& c) {
    return c == is_due || (c.left == every.clock && c.right == 0 && c.limit >= bound::at_most(every.max));
  };
  return std::ranges::count(guard, is_due) != 0 && std::ranges::all_of(guard, adds_nothing);
}

leap_zone::leap_zone(std::size_t clocks) : matrix_(exact_universe(clocks + 2)), origins_(clocks + 3) {
  std::iota(origins_.begin(), origins_.end() - 2, 0);
}

void leap_zone::begin_in(const zone::dbm& start) {
  matrix_.gather(start, origins_);
  matrix_.delay();
}

bool leap_zone::add_ticks(const period& every, std::int64_t count) {
  if (count == 0)
    return matrix_.constrain({every.clock, 0, bound::at_most(every.max)});
  const clock_id spare = duration() + 1;
  matrix_.release(spare);
  const moments since{.earlier_tick = every.clock, .leap_began = duration(), .last_tick = spare};
  if (!matrix_.constrain(constraints_of_ticks(every, count, since)))
    return false;
  matrix_.assign(every.clock, spare, 0);
  return true;
}

model::interval leap_zone::possible_counts(const period& every) const {
  const bound longest = matrix_.at(every.clock, 0);
  assert(longest.is_finite());
  const std::int64_t shortest = -matrix_.at(0, every.clock).value();
  return {.low = std::max<std::int64_t>(shortest - 1, 0) / every.max, .high = longest.value() / every.min};
}

void leap_zone::end_in(zone::dbm& landing) const {
  landing.gather(matrix_, std::span(origins_).first(landing.dimension()));
}

// The same constraints, solved for the earlier ticks; then the leap's beginning becomes the present.
bool before_leap(zone::dbm& wanted, std::span<const tick_series> leap) {
  const clock_id began = wanted.dimension();
  const clock_id spare = began + 1;
  std::vector<clock_id> origins(wanted.dimension() + 2);
  std::iota(origins.begin(), origins.end() - 2, 0);
  zone::dbm both = exact_universe(spare);
  both.gather(wanted, origins);
  both.release(began);
  for (const tick_series& series : leap) {
    if (series.count == 0)
      continue;
    both.release(spare);
    const moments since{.earlier_tick = spare, .leap_began = began, .last_tick = series.every.clock};
    if (!both.constrain(constraints_of_ticks(series.every, series.count, since)))
      return false;
    both.assign(series.every.clock, spare, 0);
  }
  for (clock_id x = 1; x < began; ++x)
    if (!both.constrain({began, x, bound::at_most(0)}))
      return false;
  origins.resize(began);
  origins[0] = began;
  wanted.gather(both, origins);
  return true;
}

std::int64_t unfold_leap(std::span<const tick_series> leap, const zone::dbm& wanted,
                         std::vector<std::int64_t>& valuation, std::vector<model::run::step>& steps) {
  const std::size_t clocks = valuation.size() - 1;
  zone::dbm start = exact_universe(clocks);
  for (clock_id x = 1; x <= clocks; ++x)
    pin(start, x, valuation[x]);
  leap_zone ends(clocks);
  ends.begin_in(start);
  const auto can_tick = [&](const tick_series& series) { return ends.add_ticks(series.every, series.count); };
  if (!std::ranges::all_of(leap, can_tick) || !ends.matrix().constrain(constraints_of(wanted)))
    throw std::logic_error("a leap does not get to where its path goes on");

  // All bounds are weak and whole, so each choice of a whole value leaves whole values for the rest.
  const std::int64_t duration = -ends.matrix().at(0, ends.duration()).value();
  pin(ends.matrix(), ends.duration(), duration);
  const std::vector<std::int64_t> before = valuation;
  for (clock_id x = 1; x <= clocks; ++x) {
    valuation[x] = ends.matrix().at(x, 0).value();
    pin(ends.matrix(), x, valuation[x]);
  }

  std::vector<timed_tick> ticks;
  for (const tick_series& series : leap)
    place_ticks(series, -before[series.every.clock], duration - valuation[series.every.clock], ticks);
  std::ranges::stable_sort(ticks, {}, &timed_tick::time);
  std::int64_t now = 0;
  for (const timed_tick& tick : ticks) {
    steps.push_back({.delay = tick.time - now, .edges = *tick.transition});
    now = tick.time;
  }
  steps.push_back({.delay = duration - now, .edges = {}});
  return duration;
}

} // namespace tdmacheck::explore
