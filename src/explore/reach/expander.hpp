#pragma once

#include "explore/leap/leaper.hpp"
#include "explore/reach/agenda.hpp"
#include "explore/reach/history.hpp"
#include "explore/reach/search_order.hpp"
#include "explore/reach/search_plan.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/store/frontier.hpp"
#include "explore/symmetry/representative.hpp"
#include "zone/cover.hpp"

namespace tdmacheck::explore {

/// What the threads of one pass over the zone graph share.
struct pass_state {
  const search_plan& plan;
  zone::space space;
  agenda& goals;
  search_order states_by;
  bool keeps_history;
  /// Set if the pass keeps a history.
  std::optional<history> past{};
  state_store store{plan.codec.words(), space, plan.limits, keeps_history};
  frontier waiting{};
};

/// One thread's share of a pass. All zones that wait at a state are expanded together, so its guards and
/// updates run once for them all, and they have the chance to merge first.
class alignas(cache_line_bytes) expander {
public:
  explicit expander(pass_state& shared);

  void add_initial_states();
  /// Expands about `states` states, in batches of up to `batch_size`, while `least` wait and the agenda has
  /// no news.
  void work(std::size_t least, std::size_t batch_size, std::size_t states);
  /// Expands all that waits before anything that this finds, until there is news. The pass must keep a
  /// history.
  void work_by_levels();
  void add_counts_to(zone_counts& total) const;

private:
  /// The zones are those of the batch.
  void expand(state_id state, std::span<const zone::dbm> zones);
  /// The zones that wait at `state`, which then wait no longer.
  std::span<const zone::dbm> take(state_id state);
  void add_to_batch(zone_id z);
  /// Makes the zones that wait the batch, and says how many they are.
  std::size_t load_waiting(state_id state);
  /// Each of these says whether it has changed the state's zones, and then leaves the batch out of date.
  bool merge(state_id state);
  bool merge_all(state_id state);
  bool merge_pairs(state_id state, std::size_t waiting);
  /// Posts the goal if one of the zones meets it.
  void look_for(std::size_t goal, state_id state, std::span<const zone::dbm> zones);
  /// False if the state is not one to leap from.
  bool leap(state_id state, std::span<const zone::dbm> zones);
  void store_successors(state_id state, std::span<const zone::dbm> zones);
  /// Makes the stepper's state, which follows `source`, the target. False if it cannot be entered.
  bool aim_from(state_id source);
  void forget_in(state_key& key, const model::machine& state);
  /// Adds `z` to the target, or to its representative. False if that has a zone already that is as good.
  bool store(const zone::dbm& z);
  bool insert(state_id target, const zone::dbm& z, const zone::lu_bounds& bounds);
  /// Of the zone that was stored last.
  void note_arrival(std::uint32_t move);
  void post_fault(std::optional<std::size_t> goal, state_id state, const model::fault& failure);
  void post(finding found, state_id state, leg ending);
  void report_progress();

  pass_state& shared_;
  const search_plan& plan_;
  stepper steps_;
  successors next_;
  state_store::cursor own_;
  std::uint64_t zones_visited_ = 0;
  search_order order_;
  std::vector<frontier::entry> found_;
  std::vector<state_id> states_;
  /// The zones of the state being expanded, those that wait first. Only batch_ids_.size() are in use.
  std::vector<zone::dbm> batch_;
  std::vector<zone_id> batch_ids_;
  zone::dbm hull_;
  zone::cover_test cover_;
  /// The discrete state that the current move leads to. It is numbered only once a zone gets there.
  state_key key_;
  state_key scratch_key_;
  state_id target_id_ = arena::none;
  bool simulates_;
  std::optional<symmetry::representative> representative_;
  /// The state that the last zone was stored in.
  state_id stored_in_ = arena::none;
  std::optional<leaper> leaper_;
  std::vector<const model::formula*> open_goals_;
};

} // namespace tdmacheck::explore
