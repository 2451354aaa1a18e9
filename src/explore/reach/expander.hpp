#pragma once

#include "explore/reach/history.hpp"
#include "explore/reach/search.hpp"
#include "explore/reach/search_order.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/store/frontier.hpp"
#include "zone/cover.hpp"

namespace tdmacheck::explore {

/// What the threads of one pass over the zone graph share.
struct pass {
  const edge_index& index;
  const abstraction& abstract;
  const question& asked;
  const search_options& options;
  const budget& limits;
  zone::space space;
  /// Null unless the pass has to give a path.
  history* past;
  state_codec codec{index.net.code};
  state_store store{codec.words(), space, limits, past != nullptr};
  frontier waiting{};
};

/// One thread's share of a pass. All zones that wait at a state are expanded together, so its guards and
/// updates run once for them all, and they have the chance to merge first.
class alignas(cache_line_bytes) expander {
public:
  explicit expander(pass& shared);

  void add_initial_states();
  /// Expands batches of up to `batch_size` states while `least` states wait, and at most `batches` of them.
  void work(std::size_t least, std::size_t batch_size, std::size_t batches = SIZE_MAX);
  /// Expands all that waits before anything that this finds. The pass must keep a history.
  void work_by_levels();
  /// Adds its counts to `total`, and hands over what it found.
  void report_to(outcome& total);

private:
  /// The zones are those of the batch.
  void expand(state_id state, std::span<const zone::dbm> zones);
  /// The zones that wait at `state`, which then wait no longer.
  std::span<const zone::dbm> take(state_id state);
  void add_to_batch(zone_id z);
  bool merge_batch(state_id state);
  /// Asks the question of each zone. True if that ends the search.
  bool inspect(state_id state, std::span<const zone::dbm> zones);
  void store_successors(state_id state, std::span<const zone::dbm> zones);
  void store(const zone::dbm& z, std::uint32_t move);
  void stop_at_fault(state_id state, const model::fault& failure);
  void stop_at(state_id state, outcome::end kind, leg ending);
  void report_progress();

  pass& shared_;
  stepper steps_;
  successors next_;
  state_store::cursor own_;
  outcome result_;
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
  state_id target_id_ = arena::none;
  bool simulates_;
};

} // namespace tdmacheck::explore
