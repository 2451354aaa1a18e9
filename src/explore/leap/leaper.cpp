#include "explore/leap/leaper.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::explore {
namespace {

using zone::bound;

constexpr std::int64_t most_work_for_course = 200'000;
constexpr std::int64_t most_credit = 8 * most_work_for_course;
/// What a state earns, and what an evaluation costs that ends in an exception.
constexpr std::int64_t credit_per_state = 2;
constexpr std::int64_t cost_of_giving_up = 64;
/// Ticks that come at about the same time are taken in many orders, so each stands for several states.
constexpr std::int64_t landings_per_tick = 4;
constexpr std::size_t no_ticker = SIZE_MAX;

zone::constraint is_due(const period& every) { return {0, every.clock, bound::at_most(-every.min)}; }

} // namespace

leaper::leaper(const edge_index& index, std::span<const ticker> tickers, const zone::space& zones)
    : index_(index), tickers_(tickers), caches_(tickers.size()), machine_(index.net.code),
      rest_(index, machine_), credit_(most_work_for_course), hull_(zones),
      marks_(index.net.code.cells.size()), landing_(zones) {}

bool leaper::find_ticking(const model::machine& state) {
  ticking_.clear();
  for (const ticker& each : tickers_)
    if (state.memory[index_.processes[each.owner].at] == each.location)
      ticking_.push_back(&each);
  return !ticking_.empty();
}

// Most states that cannot leap are known by this, which costs little.
bool leaper::offers_other_move(const stepper& steps) const {
  return std::ranges::any_of(steps.moves(), [&](const stepper::move& m) {
    const std::span<const zone::constraint> guard = steps.guard(m);
    return std::ranges::none_of(ticking_, [&](const ticker* t) { return awaits(guard, t->every); }) &&
           std::ranges::all_of(guard, [&](const zone::constraint& c) { return hull_.admits(c); });
  });
}

bool leaper::find_courses(const model::machine& state) {
  runners_.clear();
  for (const ticker* each : ticking_) {
    course_cache& known = caches_[static_cast<std::size_t>(each - tickers_.data())];
    const course* ahead = known.find(state);
    if (ahead == nullptr) {
      if (credit_ <= 0)
        return false;
      ahead = &known.add(follow_course(index_, *each, machine_, state, most_work_for_course), state);
      credit_ -= ahead->work + credit_per_state;
    }
    if (ahead->length < 0 || (ahead->length == 0 && hull_.admits(is_due(each->every))))
      return false;
    runners_.push_back({.ahead = ahead, .horizon = ahead->length});
  }
  return true;
}

bool leaper::is_still(stepper& steps, std::span<const model::formula* const> goals) try {
  steps.invariant(invariant_);
  return rest_.begin(steps.state(), ticking_, invariant_, hull_) &&
         std::ranges::all_of(goals, [&](const model::formula* goal) { return rest_.add_goal(*goal); });
} catch (const affine_machine::gives_up&) {
  credit_ -= cost_of_giving_up;
  return false;
}

void leaper::stop_before_marked_changes(runner& writer) const {
  for (const course::cell_use& use : writer.ahead->uses)
    if (use.first_change != course::never && marks_[use.cell] == mark_)
      writer.horizon = std::min(writer.horizon, use.first_change - 1);
}

void leaper::stop_before_watched_changes() {
  ++mark_;
  for (const affine_machine::access& read : rest_.watched())
    marks_[read.cell] = mark_;
  for (runner& each : runners_)
    stop_before_marked_changes(each);
}

// Horizons only shrink, so what was independent when it was looked at stays so.
void leaper::stop_before_shared_changes() {
  for (const runner& reader : runners_) {
    ++mark_;
    for (const course::cell_use& use : reader.ahead->uses)
      if (use.first_touch <= reader.horizon)
        marks_[use.cell] = mark_;
    for (runner& writer : runners_)
      if (&writer != &reader)
        stop_before_marked_changes(writer);
  }
}

// A leap has a landing for each vector of counts, and ticking on has about as many states as there are ticks.
// Where the clocks drift far apart the landings are the more.
bool leaper::is_worth_leaping() {
  // The first exit comes between these two times from now.
  wide earliest = course::never;
  wide latest = course::never;
  for (std::size_t k = 0; k < runners_.size(); ++k) {
    const period& every = ticking_[k]->every;
    const std::int64_t horizon = runners_[k].horizon;
    if (horizon == course::never)
      continue;
    if (horizon == 0 && hull_.admits(is_due(every)))
      return false;
    earliest = std::min(earliest, wide{horizon} * every.min);
    latest = std::min(latest, (wide{horizon} + 1) * every.max);
  }
  for (const zone::constraint& alarm : rest_.alarms()) {
    earliest = std::min(earliest, wide{alarm.limit.value()} - hull_.at(alarm.left, 0).value());
    latest = std::min(latest, wide{alarm.limit.value()} + hull_.at(0, alarm.left).value());
  }
  if (latest == course::never) // Nothing will ever happen, and there are no landings at all.
    return true;

  wide ticks = 0;
  wide landings = 1;
  for (const ticker* each : ticking_) {
    const wide fewest = earliest / each->every.max;
    ticks += fewest;
    // The count of the ticker whose exit it is does not vary; the first stands for it.
    if (each != ticking_.front() || !rest_.alarms().empty())
      landings =
          std::min<wide>(landings * std::max<wide>(latest / each->every.min - fewest, 1), course::never);
  }
  if (landings > landings_per_tick * (ticks + std::ssize(ticking_)))
    return false;
  credit_ += static_cast<std::int64_t>(std::min<wide>(ticks, most_credit));
  return true;
}

bool leaper::plan(stepper& steps, std::span<const zone::dbm> zones,
                  std::span<const model::formula* const> goals) {
  credit_ = std::min(credit_ + credit_per_state, most_credit);
  if (credit_ <= -most_work_for_course || !find_ticking(steps.state()) || !steps.may_delay())
    return false;
  hull_ = zones.front();
  for (const zone::dbm& z : zones.subspan(1))
    hull_.join(z);
  if (offers_other_move(steps) || !find_courses(steps.state()) || !is_still(steps, goals))
    return false;
  stop_before_watched_changes();
  stop_before_shared_changes();
  return is_worth_leaping();
}

void leaper::for_each_landing(stepper& steps, std::span<const zone::dbm> zones, const visitor& visit) {
  leap_.clear();
  for (const ticker* each : ticking_)
    leap_.push_back({.owner = each->owner, .every = each->every, .count = 0});
  while (stages_.size() < leap_.size() + 2)
    stages_.emplace_back(index_.net.clocks());
  // A ticker's own bound holds only after its ticks.
  std::erase_if(invariant_, [&](const zone::constraint& c) {
    return std::ranges::any_of(leap_, [&](const tick_series& s) { return s.every.clock == c.left; });
  });

  leap_zone& before_exits = stages_.back();
  for (const zone::dbm& z : zones) {
    before_exits.begin_in(z);
    narrow(before_exits.matrix(), invariant_);
    narrow(before_exits.matrix(), rest_.alarms());
    for (std::size_t k = 0; k < leap_.size(); ++k) {
      if (runners_[k].horizon == course::never)
        continue;
      const period& every = leap_[k].every;
      leap_[k].count = runners_[k].horizon;
      stages_[0].matrix() = before_exits.matrix();
      if (stages_[0].add_ticks(every, leap_[k].count) && stages_[0].matrix().constrain(is_due(every)))
        land(0, k, steps, visit);
    }
    for (const zone::constraint& alarm : rest_.alarms()) {
      stages_[0].matrix() = before_exits.matrix();
      if (stages_[0].matrix().constrain({0, alarm.left, bound::at_most(-alarm.limit.value())}))
        land(0, no_ticker, steps, visit);
    }
  }
}

void leaper::land(std::size_t next, std::size_t done, stepper& steps, const visitor& visit) {
  if (next == leap_.size()) {
    for (std::size_t k = 0; k < leap_.size(); ++k)
      for (const course::cell_use& use : runners_[k].ahead->uses)
        if (use.first_change <= leap_[k].count)
          steps.state().set(use.cell, runners_[k].ahead->value_at(use, leap_[k].count));
    stages_[next].end_in(landing_);
    visit(leap_, landing_);
    steps.state().undo();
    return;
  }
  if (next == done) {
    stages_[next + 1].matrix() = stages_[next].matrix();
    return land(next + 1, done, steps, visit);
  }
  tick_series& series = leap_[next];
  const model::interval counts = stages_[next].possible_counts(series.every);
  const std::int64_t most = std::min(counts.high, runners_[next].horizon);
  for (series.count = counts.low; series.count <= most; ++series.count) {
    stages_[next + 1].matrix() = stages_[next].matrix();
    if (stages_[next + 1].add_ticks(series.every, series.count))
      land(next + 1, done, steps, visit);
  }
}

} // namespace tdmacheck::explore
