#include "explore/leap/stillness.hpp"

#include <algorithm>

namespace tdmacheck::explore {

using model::formula;
using zone::bound;

const ticker* stillness::ticker_of(zone::clock_id clock) const {
  const auto found = std::ranges::find(ticking_, clock, [](const ticker* t) { return t->every.clock; });
  if (found == ticking_.end())
    return nullptr;
  return *found;
}

bool stillness::add_alarm(zone::clock_id clock, std::int64_t time) {
  if (hull_->admits({0, clock, bound::at_most(-time)}))
    return false;
  const zone::constraint alarm{clock, 0, bound::at_most(time)};
  const auto same_clock = std::ranges::find(alarms_, clock, &zone::constraint::left);
  if (same_clock == alarms_.end())
    alarms_.push_back(alarm);
  else
    *same_clock = std::min(*same_clock, alarm);
  return true;
}

// During a leap a clock that does not tick only grows, and the difference of two such clocks stays.
bool stillness::stays_false(const model::clock_atom& atom) {
  const zone::constraint c{.left = static_cast<zone::clock_id>(machine_.value(atom.left)),
                           .right = static_cast<zone::clock_id>(machine_.value(atom.right)),
                           .limit = bound::of(machine_.value(atom.limit), atom.strict)};
  if (ticker_of(c.left) != nullptr || c.left == c.right)
    return false;
  if (const ticker* ticks = ticker_of(c.right))
    return c.left == 0 && c.limit < bound::at_most(-ticks->every.max);
  if (c.left == 0)
    return add_alarm(c.right, -c.limit.value());
  return !hull_->admits(c);
}

// A deadlock lasts while time passes, so one that begins during a leap is still there when a ticker or an
// invariant ends the leap. That finds it if the rest of the goal lasts too, which an integer test does.
bool stillness::stays_false(const formula& f, bool is_whole_goal) {
  switch (f.kind) {
  case formula::form::test: return !machine_.holds(f.test);
  case formula::form::atom: return stays_false(f.atom);
  case formula::form::no_deadlock: return false;
  case formula::form::deadlock:
    return is_whole_goal && std::ranges::all_of(*invariant_, [&](const zone::constraint& c) {
             return ticker_of(c.left) != nullptr ||
                    (!c.limit.is_strict() && add_alarm(c.left, c.limit.value()));
           });
  case formula::form::any:
    return std::ranges::all_of(f.parts,
                               [&](const formula& part) { return stays_false(part, is_whole_goal); });
  case formula::form::all: break;
  }
  const bool is_behind_test = f.parts.size() == 2 && f.parts[0].kind == formula::form::test;
  return std::ranges::any_of(
      f.parts, [&](const formula& part) { return stays_false(part, is_whole_goal && is_behind_test); });
}

bool stillness::stays_unanswered(const edge_entry& sender) {
  const auto channel = static_cast<model::channel_id>(machine_.value(sender.edge->channel));
  if (index_.net.channels[channel].broadcast)
    return false;
  return std::ranges::all_of(index_.receivers[channel], [&](const edge_entry* e) {
    return e->who.process == sender.who.process || machine_.read_steady(e->at) != e->source ||
           !machine_.holds(e->guard.test) || machine_.value(e->edge->channel) != channel;
  });
}

// What a guard evaluates after a clock test can fail only if it defers faults. So where that is ruled out,
// all that can fail is evaluated here.
bool stillness::stays_disabled(const edge_entry& e) {
  if (e.edge->guard.defers_faults)
    return !machine_.holds(e.guard.test);
  return stays_false(e.edge->guard, false) ||
         (e.edge->kind == model::edge::action::send && e.guard.others.empty() && stays_unanswered(e));
}

bool stillness::keeps_invariant(const condition& invariant) {
  machine_.holds(invariant.test);
  for (const model::clock_atom& atom : invariant.varying)
    for (const model::term_id part : {atom.left, atom.right, atom.limit})
      machine_.value(part);
  return invariant.others.empty() && invariant.later_tests.empty() && invariant.deferring == nullptr;
}

bool stillness::begin(const model::machine& state, std::span<const ticker* const> ticking,
                      const conjunction& invariant, const zone::dbm& hull) {
  ticking_ = ticking;
  invariant_ = &invariant;
  hull_ = &hull;
  alarms_.clear();
  machine_.load(state);

  for (const zone::constraint& c : invariant) {
    const ticker* ticks = ticker_of(c.left);
    if (c.right != 0 || (ticks != nullptr && c.limit < bound::at_most(ticks->every.max)))
      return false;
  }
  for (const ticker* ticks : ticking)
    if (ticker_of(ticks->every.clock) != ticks)
      return false;

  // A quiet tick moves no process to or from a location with an invariant or with an active edge.
  const auto place_of = [&](const edge_index::process_entry* p) -> const edge_index::location_entry& {
    return p->locations[static_cast<std::size_t>(state.memory[p->at])];
  };
  const auto is_tick = [&](const edge_entry* e) {
    return std::ranges::any_of(ticking, [&](const ticker* t) {
      return t->owner == e->who.process && std::ranges::count(t->edges, e) != 0;
    });
  };
  for (const edge_index::process_entry* p : index_.with_active)
    for (const edge_entry* e : place_of(p).active)
      if (!is_tick(e) && !stays_disabled(*e))
        return false;
  return std::ranges::all_of(index_.with_invariant,
                             [&](const auto* p) { return keeps_invariant(place_of(p).invariant); });
}

bool stillness::add_goal(const formula& goal) { return !goal.defers_faults && stays_false(goal, true); }

} // namespace tdmacheck::explore
