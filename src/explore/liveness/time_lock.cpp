#include "explore/liveness/time_lock.hpp"

#include "explore/liveness/time_structure.hpp"
#include "explore/reach/search.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/store/state_codec.hpp"
#include "model/clocks.hpp"
#include "zone/cover.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace tdmacheck::explore {
namespace {

/// For each reachable discrete state, the valuations from which some run lets one unit of time pass. They are
/// found backwards from where an added timer has reached 1 (Henzinger, Nicollin, Sifakis and Yovine,
/// "Symbolic model checking for real-time systems"), which is exact and ends without extrapolation.
class time_progress {
public:
  time_progress(const edge_index& index, const budget& limits)
      : limits_(limits), steps_(index), exact_(index.net, {}, precision::exact), next_(steps_, exact_),
        codec_(index.net.code), timer_(static_cast<zone::clock_id>(index.net.clocks() + 1)),
        space_(timer_, zone::width::bits64) {}

  void add_state(const model::machine& state) {
    const auto [entry, is_new] = ids_.try_emplace(codec_.encode(state), states_.size());
    if (!is_new)
      return;
    poll();
    states_.push_back({.key = &entry->first});
  }

  /// Call it once, after all reachable states are added.
  void solve() {
    for (std::size_t id = 0; id < states_.size(); ++id) {
      link_successors(id);
      // Exactly 1, so that no zone tells of more than the last unit of a run.
      zone::dbm late = zone::dbm::universe(space_);
      late.reset(timer_, 1);
      add_stay(id, std::move(late), stay_of(steps_));
    }
    for (; !waiting_.empty(); waiting_.pop_front())
      propagate(waiting_.front());
  }

  /// Where, in a state that was added, one unit can pass.
  [[nodiscard]] disjunction valuations(const model::machine& state) const {
    disjunction pieces;
    for (zone::dbm z : states_[ids_.at(codec_.encode(state))].zones) {
      if (!z.constrain({timer_, 0, zone::bound::at_most(0)}))
        continue;
      std::erase_if(pieces.emplace_back(constraints_of(z)),
                    [&](const zone::constraint& c) { return c.left == timer_ || c.right == timer_; });
    }
    return pieces;
  }

  /// One unit can pass from all that the invariants allow, so it does not matter which of it is reachable.
  bool is_everywhere() {
    const zone::space model_clocks(steps_.net().clocks(), zone::width::bits64);
    for (const discrete_state& state : states_) {
      poll();
      codec_.decode(state.key->data(), steps_.state());
      zone::dbm allowed = zone::dbm::universe(model_clocks);
      if (allowed.constrain(stay_of(steps_).invariant) &&
          !outside(allowed, valuations(steps_.state())).empty())
        return false;
    }
    return true;
  }

private:
  struct predecessor {
    std::size_t source;
    std::size_t move;
  };
  struct discrete_state {
    const state_key* key;
    std::vector<predecessor> predecessors{};
    /// From these the timer can reach 1. The last `fresh` of them have yet to be propagated.
    std::vector<zone::dbm> zones{};
    std::ptrdiff_t fresh = 0;
  };

  void poll() {
    constexpr std::uint64_t calls_per_check = 1024;
    if (++polls_ % calls_per_check == 0)
      limits_.check();
  }

  std::span<const stepper::move> visit(std::size_t id) {
    poll();
    codec_.decode(states_[id].key->data(), steps_.state());
    return steps_.list_moves();
  }

  void link_successors(std::size_t id) {
    visit(id);
    next_.for_each_untimed_transition([&](const transition& taken) {
      const auto target = ids_.find(codec_.encode(steps_.state()));
      if (target != ids_.end())
        states_[target->second].predecessors.push_back({.source = id, .move = taken.number});
    });
  }

  /// Adds the valuations from which waiting in the state leads into `end`.
  void add_stay(std::size_t id, zone::dbm end, const leg& stay) {
    poll();
    if (!end.constrain(stay.invariant) || !before_stay(end, stay))
      return;
    discrete_state& state = states_[id];
    if (std::ranges::any_of(state.zones, [&](const zone::dbm& z) { return end.compare(z).subset; }))
      return;
    constexpr std::size_t most_pieces = 256;
    if (state.zones.size() > 1 && cover_.covers(state.zones, end, most_pieces))
      return;
    const auto is_included = [&](const zone::dbm& z) { return z.compare(end).subset; };
    if (state.fresh == 0)
      waiting_.push_back(id);
    state.fresh -= std::count_if(state.zones.end() - state.fresh, state.zones.end(), is_included);
    std::erase_if(state.zones, is_included);
    state.zones.push_back(std::move(end));
    ++state.fresh;
  }

  void propagate(std::size_t id) {
    discrete_state& state = states_[id];
    const std::vector<zone::dbm> fresh(state.zones.end() - state.fresh, state.zones.end());
    state.fresh = 0;
    for (const predecessor& from : state.predecessors) {
      const leg stay = leg_of(steps_, visit(from.source)[from.move]);
      for (zone::dbm z : fresh)
        if (before_move(z, stay))
          add_stay(from.source, std::move(z), stay);
    }
  }

  const budget& limits_;
  stepper steps_;
  abstraction exact_;
  successors next_;
  state_codec codec_;
  zone::clock_id timer_;
  zone::space space_;
  std::unordered_map<state_key, std::size_t, boost::hash<state_key>> ids_;
  std::vector<discrete_state> states_;
  std::deque<std::size_t> waiting_;
  zone::cover_test cover_;
  std::uint64_t polls_ = 0;
};

std::optional<conjunction> first_of(disjunction pieces) {
  if (pieces.empty())
    return std::nullopt;
  return std::move(pieces.front());
}

std::optional<conjunction> stuck_before_deadline(stepper& steps, const zone::dbm& z) {
  if (is_endless({}, steps))
    return std::nullopt;
  return first_of(deadlock_in(steps, z)(true));
}

outcome decide_exactly(const edge_index& index, search_options options, const budget& limits) {
  time_progress progress(index, limits);
  const auto collect = [&](stepper& steps, const zone::dbm&) {
    progress.add_state(steps.state());
    return std::optional<conjunction>();
  };
  if (outcome all = search(index.net, {.inspect = collect}, options, limits);
      all.kind != outcome::end::exhausted)
    return all;
  progress.solve();
  if (progress.is_everywhere())
    return {.kind = outcome::end::exhausted};

  const auto locked = [&](stepper& steps, const zone::dbm& z) {
    return first_of(outside(z, progress.valuations(steps.state())));
  };
  question asked{.inspect = locked, .needs = precision::bisimulation, .is_pure = true};
  if (outcome first = search(index.net, asked, options, limits); first.kind != outcome::end::found)
    return first;
  // A piece of an extrapolated zone need not hold a real valuation, so the run comes from exact zones. They
  // may be infinitely many, but a breadth-first search comes to the lock that is now known to be there.
  asked.needs = precision::exact;
  options.states_by = order::breadth;
  options.want_run = true;
  outcome witness = search(index.net, asked, options, limits);
  if (witness.kind == outcome::end::exhausted)
    throw std::logic_error("a time-lock of the extrapolated zones is not among the exact ones");
  return witness;
}

} // namespace

// Without Zeno runs, time diverges on every run that does not get stuck before a deadline. The cheap ways to
// show both come first.
outcome find_time_lock(const model::network& net, const search_options& options, const budget& limits) try {
  if (model::has_stopwatches(net))
    return {.kind = outcome::end::unknown, .reason = "that test is not supported with stopwatches"};
  const edge_index index(net);
  search_options without_run = options;
  without_run.want_run = false;
  if (is_strongly_non_zeno(index)) {
    if (can_move_at_every_deadline(index))
      return {.kind = outcome::end::exhausted};
    // Most protocols have no deadlock of any kind, and only a search for a formula can leap.
    question any_deadlock{.needs = precision::superset};
    any_deadlock.goals.push_back({.holds = {.kind = model::formula::form::deadlock}});
    if (outcome rough = search(net, any_deadlock, without_run, limits); rough.kind != outcome::end::found)
      return rough;
    const question stuck{.inspect = stuck_before_deadline, .needs = precision::superset, .is_pure = true};
    if (outcome rough = search(net, stuck, without_run, limits); rough.kind != outcome::end::found)
      return rough;
  }
  return decide_exactly(index, without_run, limits);
} catch (const limit_reached& limit) {
  return {.kind = outcome::end::unknown, .reason = limit.what()};
} catch (const model::fault& failure) {
  return {.kind = outcome::end::unknown, .reason = failure.what()};
} catch (const zone::bound_overflow&) {
  return {.kind = outcome::end::unknown, .reason = "a clock bound does not fit in 64 bits"};
} catch (const std::bad_alloc&) {
  return {.kind = outcome::end::unknown, .reason = "memory ran out"};
}

} // namespace tdmacheck::explore
