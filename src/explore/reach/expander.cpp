#include "explore/reach/expander.hpp"

#include "explore/semantics/hazards.hpp"
#include "support/text.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

/// Merging looks no further back among a state's zones.
constexpr std::size_t most_merged = 64;

} // namespace

expander::expander(pass_state& shared)
    : shared_(shared), plan_(shared.plan), steps_(plan_.index),
      next_(steps_, plan_.abstract, [this] { report_progress(); }), order_(shared.states_by),
      hull_(shared.space), key_(plan_.codec.words()),
      simulates_(plan_.options.alu && plan_.abstract.allows_simulation()) {
  if (!plan_.symmetries.families.empty())
    representative_.emplace(plan_.symmetries, plan_.index.net, shared.space);
  if (!plan_.tickers.empty())
    leaper_.emplace(plan_.index, plan_.tickers, shared.space);
}

void expander::add_initial_states() {
  next_.for_each_initial(shared_.space, [&](const zone::dbm& z) {
    key_ = plan_.codec.encode(steps_.state());
    forget_in(key_, steps_.state());
    target_id_ = arena::none;
    if (store(z))
      note_arrival(0);
  });
  if (found_.empty())
    throw input_error("the model's initial state violates an invariant");
  shared_.waiting.hand_in(found_);
}

void expander::work(std::size_t least, std::size_t batch_size, std::size_t states) try {
  for (std::size_t done = 0; done < states && !shared_.goals.has_news(); done += states_.size()) {
    if (!shared_.waiting.exchange(found_, states_, least, batch_size))
      return;
    shared_.store.enter(own_);
    for (std::size_t k = 0; k < states_.size() && shared_.goals.awaits_any(); ++k)
      expand(states_[k], take(states_[k]));
    own_.reading = {};
  }
  shared_.waiting.hand_in(found_);
} catch (...) {
  own_.reading = {};
  shared_.waiting.stop();
  throw;
}

// A zone of the next level may replace one of this level in the store. So a whole level is taken first, which
// the history keeps readable.
void expander::work_by_levels() {
  assert(shared_.keeps_history);
  while (shared_.waiting.size() != 0) {
    std::vector<std::pair<state_id, std::vector<zone_id>>> level;
    while (shared_.waiting.exchange(found_, states_, 1, 1)) {
      const state_id state = states_.front();
      const std::size_t waiting = take(state).size();
      batch_ids_.resize(waiting);
      level.emplace_back(state, batch_ids_);
    }
    for (const auto& [state, zones] : level) {
      batch_ids_.clear();
      for (const zone_id z : zones)
        add_to_batch(z);
      expand(state, std::span(batch_).first(zones.size()));
      if (shared_.goals.has_news())
        return;
    }
    shared_.waiting.hand_in(found_);
  }
}

void expander::add_counts_to(zone_counts& total) const {
  total.discrete_states += static_cast<std::uint64_t>(own_.states_added);
  total.zones_stored += static_cast<std::uint64_t>(own_.zones_added);
  total.zones_visited += zones_visited_;
}

// A route is unfolded from whole states, so the pass that finds it forgets nothing.
void expander::forget_in(state_key& key, const model::machine& state) {
  if (!representative_ || !shared_.keeps_history)
    plan_.dead.apply(key, state, scratch_key_);
}

bool expander::store(const zone::dbm& z) {
  if (representative_ && representative_->choose(steps_.state(), z, next_.target().bounds())) {
    state_key key = plan_.codec.encode(representative_->state);
    forget_in(key, representative_->state);
    return insert(shared_.store.intern(own_, key), representative_->zone, representative_->bounds);
  }
  if (!plan_.asked.route.empty() && !plan_.asked.route.contains(key_))
    return false;
  if (target_id_ == arena::none)
    target_id_ = shared_.store.intern(own_, key_);
  return insert(target_id_, z, next_.target().bounds());
}

bool expander::insert(state_id target, const zone::dbm& z, const zone::lu_bounds& bounds) {
  state_store& all = shared_.store;
  stored_in_ = target;
  const zone::lu_bounds* simulation_bounds = nullptr;
  if (simulates_)
    simulation_bounds = &bounds;

  const state_store::state_lock held(all, target);
  if (!all.insert(own_, target, z, simulation_bounds))
    return false;
  if (all.enqueue(target))
    found_.push_back(frontier::entry_of(order_.rank_of(steps_.state()), target));
  return true;
}

void expander::note_arrival(std::uint32_t move) {
  if (shared_.past && representative_)
    shared_.past->arrived(stored_in_, move, representative_->chosen());
  else if (shared_.past)
    shared_.past->arrived(stored_in_, move, {});
}

void expander::add_to_batch(zone_id z) {
  if (batch_ids_.size() == batch_.size())
    batch_.emplace_back(shared_.space);
  batch_[batch_ids_.size()].unpack(shared_.store.matrix(z));
  batch_ids_.push_back(z);
}

// If the union of all the state's zones is convex, it takes their place (David, "Merging DBMs efficiently").
// The test may take exponentially many pieces, so it is cut short; a merge that is missed costs only time.
bool expander::merge_all(state_id state) {
  constexpr std::size_t pieces_per_zone = 64;
  const std::span<const zone::dbm> parts = std::span(batch_).first(batch_ids_.size());
  if (parts.size() > most_merged)
    return false;
  hull_ = parts[0];
  for (const zone::dbm& part : parts.subspan(1))
    hull_.join(part);
  if (!cover_.covers(parts, hull_, pieces_per_zone * parts.size()))
    return false;
  shared_.store.replace(own_, state, hull_);
  return true;
}

// Each zone that waits takes in the others with which its union is convex.
bool expander::merge_pairs(state_id state, std::size_t waiting) {
  // The work is quadratic, and no time limit is checked meanwhile.
  constexpr std::size_t most_paired = 1024;
  std::size_t left = std::min(batch_ids_.size(), most_paired);
  waiting = std::min(waiting, left);
  bool has_merged = false;
  for (std::size_t k = 0; k < waiting; ++k) {
    const std::size_t before = left;
    for (std::size_t other = k + 1; other < left;) {
      if (!cover_.unite(batch_[k], batch_[other])) {
        ++other;
        continue;
      }
      const auto taken = batch_.begin() + static_cast<std::ptrdiff_t>(other);
      std::rotate(taken, taken + 1, batch_.begin() + static_cast<std::ptrdiff_t>(left));
      --left;
      if (other < waiting)
        --waiting;
      other = k + 1;
    }
    if (left != before) {
      shared_.store.replace(own_, state, batch_[k]);
      has_merged = true;
    }
  }
  return has_merged;
}

bool expander::merge(state_id state) {
  const std::size_t waiting = batch_ids_.size();
  shared_.store.for_each_zone(state, waiting, [&](zone_id expanded) {
    add_to_batch(expanded);
    return batch_ids_.size() <= most_merged;
  });
  if (batch_ids_.size() < 2)
    return false;
  return merge_all(state) || (batch_ids_.size() > 2 && merge_pairs(state, waiting));
}

std::size_t expander::load_waiting(state_id state) {
  batch_ids_.clear();
  shared_.store.for_each_waiting(state, [&](zone_id z) { add_to_batch(z); });
  return batch_ids_.size();
}

std::span<const zone::dbm> expander::take(state_id state) {
  const state_store::state_lock held(shared_.store, state);
  std::size_t waiting = load_waiting(state);
  if (plan_.options.merge && merge(state))
    waiting = load_waiting(state);
  shared_.store.mark_expanded(state);
  return std::span(batch_).first(waiting);
}

void expander::expand(state_id state, std::span<const zone::dbm> zones) {
  const auto& is_worth_expanding = plan_.asked.is_worth_expanding;
  if (zones.empty() || (is_worth_expanding && std::ranges::none_of(zones, is_worth_expanding)))
    return;
  zones_visited_ += zones.size();
  if (zones_visited_ > plan_.options.max_visited)
    throw limit_reached("the search grew too large");
  if (shared_.past)
    shared_.past->expanding(state, std::span(batch_ids_).first(zones.size()));
  plan_.codec.decode(shared_.store.key_of(state), steps_.state());

  try {
    steps_.list_moves(zones);
    for (const zone::dbm& z : zones)
      steps_.raise_hazards(z);
    for (std::size_t goal = 0; goal < shared_.goals.size(); ++goal)
      if (shared_.goals.is_open(goal))
        look_for(goal, state, zones);
    if (shared_.goals.awaits_any() && !leap(state, zones))
      store_successors(state, zones);
  } catch (const model::fault& failure) {
    post_fault(std::nullopt, state, failure);
  }
}

void expander::look_for(std::size_t goal, state_id state, std::span<const zone::dbm> zones) try {
  for (const zone::dbm& z : zones) {
    std::optional<conjunction> hit = plan_.asked.look_for(goal, steps_, z);
    if (!hit)
      continue;
    leg ending = stay_of(steps_);
    ending.guard = std::move(*hit);
    return post({.goal = goal, .result = {.kind = outcome::end::found}}, state, std::move(ending));
  }
} catch (const model::fault& failure) {
  post_fault(goal, state, failure);
}

bool expander::leap(state_id state, std::span<const zone::dbm> zones) {
  if (!leaper_)
    return false;
  open_goals_.clear();
  for (std::size_t goal = 0; goal < shared_.goals.size(); ++goal)
    if (shared_.goals.is_open(goal))
      open_goals_.push_back(&plan_.asked.goals[goal].holds);
  if (!leaper_->plan(steps_, zones, open_goals_))
    return false;
  leaper_->for_each_landing(steps_, zones, [&](std::span<const tick_series> ticks, zone::dbm& landing) {
    if (!aim_from(state))
      throw std::logic_error("a leap changes an invariant");
    next_.arrive(landing, {}, [&](const zone::dbm& reached) {
      if (store(reached) && shared_.past)
        note_arrival(shared_.past->number_of(ticks));
    });
  });
  return true;
}

bool expander::aim_from(state_id source) {
  if (!next_.describe_target())
    return false;
  std::copy_n(shared_.store.key_of(source), key_.size(), key_.begin());
  plan_.codec.update(key_, steps_.state());
  forget_in(key_, steps_.state());
  target_id_ = arena::none;
  return true;
}

void expander::store_successors(state_id state, std::span<const zone::dbm> zones) {
  next_.for_each_transition(zones, [&](const transition& taken) {
    if (!aim_from(state))
      return;
    for (zone::dbm& z : taken.zones)
      next_.arrive(z, taken.resets, [&](const zone::dbm& reached) {
        if (store(reached))
          note_arrival(taken.number);
      });
  });
}

void expander::post_fault(std::optional<std::size_t> goal, state_id state, const model::fault& failure) {
  steps_.state().undo();
  leg ending;
  if (const std::optional<stepper::move> culprit = next_.take_culprit())
    ending = leg_of(steps_, *culprit);
  else
    ending = stay_of(steps_);
  if (const auto* timed = dynamic_cast<const hazard*>(&failure))
    ending.guard = timed->where().front();
  outcome faulted{.kind = outcome::end::fault, .reason = failure.what(), .cause = failure.why()};
  post({.goal = goal, .result = std::move(faulted)}, state, std::move(ending));
}

void expander::post(finding found, state_id state, leg ending) {
  if (found.goal && !shared_.goals.close(*found.goal))
    return;
  if (shared_.past && (!found.goal || plan_.asked.interest_in(*found.goal) == sought::interest::run)) {
    stepper backwards(plan_.index);
    if (representative_) {
      found.route = shared_.past->route_to(state, ending, backwards, plan_.codec, shared_.store);
      return shared_.goals.post(std::move(found));
    }
    outcome& result = found.result;
    result.path = shared_.past->path_to(state, std::move(ending), backwards, plan_.codec, shared_.store);
    result.run = schedule(result.path, backwards.net().clocks());
    result.run.initial = backwards.locations();
    join_delays(result.run);
  }
  shared_.goals.post(std::move(found));
}

void expander::report_progress() {
  plan_.limits.check_time();
  if (!plan_.limits.progress)
    return;
  std::string message = fmt::format("{}, {} waiting", counted(shared_.store.zone_records(), "zone"),
                                    counted(static_cast<std::int64_t>(shared_.waiting.size()), "state"));
  if (shared_.past)
    message += "; building the trace";
  plan_.limits.progress(message);
}

} // namespace tdmacheck::explore
