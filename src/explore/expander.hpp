#pragma once

#include "explore/destination.hpp"
#include "explore/frontier.hpp"
#include "explore/history.hpp"
#include "explore/search.hpp"
#include "explore/search_order.hpp"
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
  bool keeps_history;
  state_codec codec{index.net.code};
  state_store store{codec.words(), space, limits, keeps_history};
  std::unique_ptr<history> past = keeps_history ? std::make_unique<history>(space, limits) : nullptr;
  frontier waiting{};
};

/// One thread's share of a pass. All zones that wait at a state are expanded together, so its guards and
/// updates run once for them all, and they have the chance to merge first.
class alignas(64) expander {
public:
  explicit expander(pass& shared);

  void add_initial_states();
  /// Expands batches of up to `batch_size` states while `least` states wait, and at most `batches` of them.
  void work(std::size_t least, std::size_t batch_size, std::size_t batches = SIZE_MAX);
  /// Adds its counts to `total`, and hands over what it found.
  void report_to(outcome& total);

private:
  void expand(state_id state);
  std::span<const zone::dbm> take(state_id state);
  void add_to_batch(zone_id z);
  void store(zone::dbm& z, std::uint32_t move);
  void finish(outcome::end kind, state_id state, leg ending);
  void poll();

  pass& shared_;
  stepper steps_;
  destination target_;
  state_store::cursor own_;
  outcome result_;
  search_order order_;
  std::vector<frontier::entry> found_;
  std::vector<state_id> states_;
  std::uint64_t work_ = 0;
  std::vector<zone::dbm> batch_;
  std::vector<zone_id> batch_ids_;
  zone::dbm scratch_;
  zone::cover_test cover_;
  /// The discrete state that the current move leads to.
  state_key key_;
  state_id target_id_ = arena::none;
  bool simulates_;
};

} // namespace tdmacheck::explore
