#pragma once

#include "explore/semantics/edge_index.hpp"

#include <cassert>

namespace tdmacheck::explore {

/// The discrete half of the semantics: from locations and integers, the transitions and what they ask of
/// the clocks. Every guard that it yields is convex; where a choice, a broadcast receiver that stays out or
/// a priority makes one non-convex, it yields the transition once for each piece.
class stepper {
public:
  /// A transition that is yet to be fired, as places in the lists that participants() and guard() read.
  struct move {
    std::uint32_t first_participant;
    std::uint32_t participants;
    std::uint32_t first_constraint;
    std::uint32_t constraints;
  };

  explicit stepper(const edge_index& index)
      : index_(index), state_(index.net.code, index.net.initial_memory) {}

  model::machine& state() { return state_; }
  [[nodiscard]] const model::network& net() const { return index_.net; }

  /// The moves whose integer guards hold. They stay valid until the next call.
  /// Given `zones`, it may leave out broadcasts that none of them allows, of which there can be exponentially
  /// many.
  std::span<const move> list_moves(std::span<const zone::dbm> zones = {});
  /// Listing passes over a fault that the clocks may keep from happening, in a guard, a channel's index or
  /// the state's invariant. This throws it, as a hazard, if a valuation of `z` leads to it.
  void raise_hazards(const zone::dbm& z);
  [[nodiscard]] bool lists_all() const { return !hull_; }
  [[nodiscard]] std::span<const move> moves() const { return moves_; }
  [[nodiscard]] std::span<const model::participant> participants(const move& m) const {
    return {participants_.data() + m.first_participant, m.participants};
  }
  [[nodiscard]] std::span<const zone::constraint> guard(const move& m) const {
    return {constraints_.data() + m.first_constraint, m.constraints};
  }

  /// Calls `visit` in each initial state.
  void for_each_initial(const std::function<void()>& visit);

  [[nodiscard]] std::vector<model::location_id> locations() const;

  /// Changes the state, until state().undo(). Kept apart from list_moves because an update may fault, which
  /// counts only if the clocks allow the move.
  void fire(const move& m);
  /// False if an update faults. What ran before that is still to be undone.
  bool try_fire(const move& m);
  /// The state's clock invariant; false if an integer invariant fails.
  bool invariant(conjunction& out);
  bool may_delay();
  /// Also gives the clocks that stand still meanwhile. A rate that faults allows no delay, and is left for
  /// raise_hazards.
  bool may_delay(std::vector<zone::clock_id>& stopped);

  /// The valuations from which `m` can be taken at once, the target's invariant included.
  std::optional<conjunction> enabling(const move& m);

private:
  using edge_entry = edge_index::edge_entry;

  /// One way for a process to take part in the transition being built; without an edge it stays out.
  struct option {
    const edge_entry* edge;
    std::uint32_t first_constraint;
    std::uint32_t constraints;
  };

  [[nodiscard]] const edge_index::location_entry& location_of(const edge_index::process_entry& p) const {
    return p.locations[static_cast<std::size_t>(state_.memory[p.at])];
  }
  bool enabled(const edge_entry& e) {
    return state_.memory[e.at] == e.source && state_.value(e.guard.test) != 0;
  }
  model::channel_id channel_of(const edge_entry& e) {
    if (e.channel)
      return *e.channel;
    return static_cast<model::channel_id>(state_.value(e.edge->channel));
  }
  bool receives(const edge_entry& e, const edge_entry& sender, model::channel_id channel) {
    return e.who.process != sender.who.process && enabled(e) && channel_of(e) == channel;
  }

  [[nodiscard]] const edge_entry& entry_of(model::participant who) const {
    assert(who.process < index_.processes.size() && who.edge < index_.processes[who.process].edges.size());
    return index_.processes[who.process].edges[who.edge];
  }
  template <class Item>
  static std::uint32_t count(const std::vector<Item>& items) {
    assert(items.size() <= UINT32_MAX);
    return static_cast<std::uint32_t>(items.size());
  }

  /// One for each convex piece of the guard. False if it passed over a fault.
  bool add_options(const edge_entry& e);
  void suspect(std::vector<model::formula> in_order);
  void suspect_joint(const edge_index::sync_vector& parts, const edge_index::vector_part& last,
                     const edge_entry& e);
  [[nodiscard]] const std::vector<const edge_entry*>& edges_of(const edge_index::vector_part& part) const {
    return (*part.edges)[static_cast<std::size_t>(state_.memory[part.at])];
  }
  void add_option(const edge_entry* e, std::span<const zone::constraint> guard);
  void clear_options();
  [[nodiscard]] std::uint32_t group_begin(std::size_t group) const {
    if (group == 0)
      return 0;
    return group_ends_[group - 1];
  }
  void close_group() {
    const std::uint32_t end = count(options_);
    group_ends_.push_back(end);
  }
  /// A broadcast's receiver stays out exactly where none of its edges is enabled.
  void close_receiver_group();
  /// Adds the receivers' options to the sender's. False if there can be no transition.
  bool add_receivers(const edge_entry& sender);
  void add_chosen_move();
  /// Goes on to the next way to choose one option of each group. False after the last.
  bool choose_next();
  void combine_options();
  void list_moves_of(const edge_entry& active);
  void list_moves_of(const edge_index::sync_vector& parts);
  void set_hull(std::span<const zone::dbm> zones);

  // These rework the listed moves, and stand in stepper_overrides.cpp.
  /// The priority of the channel, then the highest of the processes.
  std::pair<int, int> priority_of(const move& m);
  void apply_priorities();
  void add_with_guard(move m, const conjunction& guard);
  void add_with_observer(move m, const edge_entry& observing);
  void add_never_claim();
  void add_trace_observer();

  const edge_index& index_;
  model::machine state_;
  /// Some process is in a committed location.
  bool committed_ = false;
  /// Holds the zones that the moves are listed for. Unset if all moves are listed.
  std::optional<zone::dbm> hull_;
  /// The hull, where the guard of the current sender holds.
  std::optional<zone::dbm> sending_;

  /// What listing evaluated on its way to each fault that it passed over.
  std::vector<model::formula> suspects_;

  std::vector<move> moves_;
  std::vector<model::participant> participants_;
  conjunction constraints_;

  /// The options of each process involved, one group after the other.
  std::vector<option> options_;
  conjunction option_constraints_;
  std::vector<std::uint32_t> group_ends_;
  /// By group, an index into options_.
  std::vector<std::uint32_t> chosen_;
};

} // namespace tdmacheck::explore
