#include "explore/liveness/discrete_cycles.hpp"

#include "explore/digraph.hpp"
#include "explore/reach/search.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/store/state_store.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

using ending = model::persistence::ending;

/// What stands in the way of a proof.
enum class candidate : std::uint8_t {
  none,
  deadlock, ///< which finer zones may not have
  other,
};

/// What the zones so far show of one kind of run.
struct evidence {
  const model::persistence* rules;
  candidate found = candidate::none;
  /// By arc, whether the condition may hold before and after it. Those past the end do not count.
  std::vector<bool> allowed{};
  std::vector<state_id> starts{};
  std::vector<state_id> accepting{};
  std::vector<state_id> idling{};
  std::vector<state_id> deadlocked{};
};

class discrete_graph {
public:
  discrete_graph(const model::network& net, std::vector<evidence>& wanted, precision needs,
                 const budget& limits)
      : net_(net), wanted_(wanted), needs_(needs), limits_(limits), index_(net),
        abstract_(net, {}, precision::superset), codec_(net.code),
        states_(codec_.words(), zone::space(0, zone::width::bits8), limits) {}

  /// Only if it ends in `exhausted` are the runs without a candidate ruled out.
  outcome explore(const search_options& options) {
    question asked{.inspect = [this](stepper& steps, const zone::dbm& z) { return inspect(steps, z); },
                   .needs = needs_};
    for (evidence& each : wanted_) {
      asked.observed.push_back(each.rules->stay);
      if (each.rules->start)
        asked.observed.push_back(*each.rules->start);
      else
        add_initial_states(each);
    }
    outcome done = search(net_, asked, options, limits_);
    if (done.kind == outcome::end::exhausted)
      look_for_candidates();
    return done;
  }

private:
  state_id id_of(const state_key& key) {
    const state_id state = states_.intern(cursor_, key);
    nodes_ = std::max(nodes_, state + 1);
    return state;
  }

  void add_initial_states(evidence& to) {
    stepper steps(index_);
    steps.for_each_initial([&] { to.starts.push_back(id_of(codec_.encode(steps.state()))); });
  }

  /// True if the condition holds somewhere in `z`. `is_deadlocked` is worked out for the first that needs it.
  static bool note(evidence& to, state_id here, stepper& steps, const zone::dbm& z,
                   std::optional<bool>& is_deadlocked) {
    const model::persistence& rules = *to.rules;
    const bool may_start = rules.start && meet(z, *rules.start, steps);
    if (!meet(z, rules.stay, steps))
      return false;
    if (may_start)
      to.starts.push_back(here);
    if (steps.state().value(rules.accept) == 0)
      return true;
    to.accepting.push_back(here);
    if (rules.may_end == ending::none)
      return true;
    if (rules.may_end == ending::idling && !rules.fair && is_endless({}, steps))
      to.idling.push_back(here);
    if (!is_deadlocked)
      is_deadlocked = !deadlock_in(steps, z)(true).empty();
    if (*is_deadlocked)
      to.deadlocked.push_back(here);
    return true;
  }

  /// The stepper is in the target. A deadline in the condition may be met on arrival and missed afterwards.
  static bool may_stay_on_arrival(const model::formula& stay, stepper& steps, const zone::dbm& arrived) {
    if (stay.kind == model::formula::form::test || stay.mentions_deadlock())
      return true;
    try {
      return meet(arrived, stay, steps).has_value();
    } catch (const model::fault&) {
      return true; // It is raised again if the target can be entered.
    }
  }

  void add_arcs(state_id here, stepper& steps, const zone::dbm& z) {
    successors(steps, abstract_).for_each_transition({&z, 1}, [&](const transition& taken) {
      target_ = source_;
      codec_.update(target_, steps.state());
      arcs_.emplace_back(here, id_of(target_));
      zone::dbm& arrived = taken.zones.front();
      for (const model::clock_reset& reset : taken.resets)
        arrived.assign(reset.clock, reset.source, reset.value);
      for (evidence* each : staying_) {
        each->allowed.resize(arcs_.size());
        each->allowed.back() = may_stay_on_arrival(each->rules->stay, steps, arrived);
      }
    });
  }

  std::optional<conjunction> inspect(stepper& steps, const zone::dbm& z) {
    source_ = codec_.encode(steps.state());
    const state_id here = id_of(source_);
    std::optional<bool> is_deadlocked;
    staying_.clear();
    for (evidence& each : wanted_)
      if (each.found == candidate::none && note(each, here, steps, z, is_deadlocked))
        staying_.push_back(&each);
    if (!staying_.empty())
      add_arcs(here, steps, z);

    constexpr std::size_t growth = 4;
    if (++visits_ < next_look_)
      return std::nullopt;
    next_look_ *= growth;
    look_for_candidates();
    if (std::ranges::count(wanted_, candidate::none, &evidence::found) == 0)
      return conjunction{};
    return std::nullopt;
  }

  void look_for_candidates() {
    for (evidence& each : wanted_)
      if (each.found == candidate::none && !each.starts.empty())
        each.found = candidate_for(each);
  }

  [[nodiscard]] candidate candidate_for(const evidence& seen) const {
    assert(seen.allowed.size() <= arcs_.size());
    constexpr std::uint64_t working_bytes_per_node = 64;
    limits_.check(working_bytes_per_node * nodes_ + 2 * sizeof(arc) * arcs_.size());
    std::vector<arc> arcs;
    for (std::size_t k = 0; k < seen.allowed.size(); ++k)
      if (seen.allowed[k])
        arcs.push_back(arcs_[k]);

    const std::vector<bool> reached = reachable_from(seen.starts, nodes_, arcs);
    const auto is_reached = [&](state_id state) { return reached[state]; };
    if (std::ranges::any_of(seen.idling, is_reached))
      return candidate::other;
    std::erase_if(arcs, [&](arc a) { return !reached[a.first]; });
    const std::vector<std::uint32_t> component = strong_components(nodes_, arcs);
    std::vector<bool> is_on_cycle(nodes_);
    for (const auto& [source, target] : arcs)
      if (component[source] == component[target])
        is_on_cycle[source] = true;
    if (std::ranges::any_of(seen.accepting, [&](state_id state) { return is_on_cycle[state]; }))
      return candidate::other;
    if (std::ranges::any_of(seen.deadlocked, is_reached))
      return candidate::deadlock;
    return candidate::none;
  }

  static constexpr std::size_t first_look = 256;

  const model::network& net_;
  std::vector<evidence>& wanted_;
  precision needs_;
  const budget& limits_;
  edge_index index_;
  /// No zone is taken past a guard here, so its bounds do not matter.
  abstraction abstract_;
  state_codec codec_;
  /// Only numbers the states.
  state_store states_;
  state_store::cursor cursor_;
  std::uint32_t nodes_ = 0;
  std::vector<arc> arcs_;
  // Of the zone that is inspected.
  state_key source_;
  state_key target_;
  std::vector<evidence*> staying_;
  std::size_t visits_ = 0;
  std::size_t next_look_ = first_look;
};

bool mentions_deadlock(const model::persistence& rules) {
  return rules.stay.mentions_deadlock() || (rules.start && rules.start->mentions_deadlock());
}

} // namespace

// The coarse zones hold every reachable valuation, and allow the same transitions as the fine ones. So those
// are tried only for what a deadlock stands in the way of.
discrete_proofs rule_out_discretely(const model::network& net, std::span<const model::persistence> wanted,
                                    const search_options& options, const budget& limits) {
  // A run from an initial state may be ruled out in a small part of the states that this search visits.
  constexpr std::uint64_t most_zones_without_start = 300'000;
  discrete_proofs result{.is_ruled_out = std::vector<bool>(wanted.size())};
  std::vector<evidence> open;
  for (const model::persistence& rules : wanted)
    open.push_back({.rules = &rules});

  for (const precision needs : {precision::superset, precision::bisimulation}) {
    if (open.empty() || (needs == precision::superset && !options.subsume))
      continue;
    search_options bounded = in_real_states(options);
    if (std::ranges::none_of(open, [](const evidence& each) { return each.rules->start.has_value(); }))
      bounded.max_visited = std::min(bounded.max_visited, most_zones_without_start);
    const outcome done = discrete_graph(net, open, needs, limits).explore(bounded);
    result.counts = {.discrete_states = done.counts.discrete_states,
                     .zones_stored = done.counts.zones_stored,
                     .zones_visited = result.counts.zones_visited + done.counts.zones_visited};
    for (const evidence& each : std::exchange(open, {})) {
      if (each.found == candidate::none && done.kind == outcome::end::exhausted)
        result.is_ruled_out[static_cast<std::size_t>(each.rules - wanted.data())] = true;
      else if (each.found == candidate::deadlock || mentions_deadlock(*each.rules))
        open.push_back({.rules = each.rules});
    }
  }
  return result;
}

} // namespace tdmacheck::explore
