#pragma once

#include "explore/liveness/node_table.hpp"
#include "explore/semantics/schedule.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/store/state_codec.hpp"
#include "model/goal.hpp"

namespace tdmacheck::explore {

/// An edge of the zone graph as the clocks see it: how it ends the current stay, and the stays that follow.
struct timed_edge {
  leg exit{};
  std::vector<leg> stays{};

  void append_to(std::vector<leg>& path) const;
};

/// The zone graph in which a condition holds throughout. Unless it is told to cover, no node stands for a
/// smaller one, since that makes cycles that no run has (Tripakis, "Checking timed Büchi automata emptiness
/// on simulation graphs"). Beside the model's transitions it has silent edges: one for waiting from one
/// convex piece of the condition into another, and, under fairness, one for being at a moment at which a
/// process cannot move.
class zone_graph {
public:
  struct edge {
    node_id target;
    /// The target has the very zone that the edge leads to.
    bool is_exact;
    /// If the target is new, the oldest node that it includes.
    node_id replaced;
    /// Its number among the edges of its source.
    std::uint32_t ordinal;
    bool is_transition;
    /// The processes that move, or cannot.
    std::span<const model::participant> served;
    std::span<const model::clock_reset> resets;
  };
  using edge_visitor = std::function<void(const edge&)>;

  /// `tick` is a lower bound on a clock; a silent edge resets that clock wherever the bound holds.
  zone_graph(const edge_index& index, const abstraction& abstract, const model::persistence& rules,
             const zone::space& zones, const budget& limits, std::optional<zone::constraint> tick = {});

  [[nodiscard]] const zone::space& zones() const { return space_; }
  [[nodiscard]] node_id size() const { return nodes_.size(); }
  node_table& nodes() { return nodes_; }

  /// From now on an edge may lead to a node that includes its zone or, `by_simulation`, simulates it.
  void cover(bool by_simulation) {
    covers_ = true;
    simulates_ = by_simulation;
  }

  /// The new nodes that begin with the valuations `z` of a discrete state, each with its first stay.
  std::vector<std::pair<node_id, leg>> add_roots(const model::machine& state, const zone::dbm& z);
  /// Adds the visited node of another graph, unless an abandoned node includes it.
  void add_visited(const zone_graph& other);

  /// Puts the stepper and `current` at the node, and lists its moves.
  stepper& visit(node_id node);
  [[nodiscard]] const zone::dbm& current() const { return current_; }
  /// Of the visited node. New targets are numbered from size() on.
  void for_each_edge(const edge_visitor& visit);
  /// Where in the visited node a run may end.
  std::optional<conjunction> ending();

  timed_edge timing_of(node_id source, std::uint32_t ordinal);

private:
  /// The condition in the stepper's state, as disjoint convex pieces.
  /// They stay valid until the next call.
  const disjunction& stay_pieces();
  /// The stay in the target that was described last.
  [[nodiscard]] leg target_stay() const;
  /// The edges that leave `from`, where the guard of `exit` holds, into each of `pieces` in the stepper's
  /// state. With `before`, they wait through that stay first, and must have reached the piece by its end.
  void add_edges(const zone::dbm& from, const leg& exit, std::span<const model::participant> served,
                 const disjunction& pieces, const leg* before = nullptr);
  void add_silent_edges(const leg& exit, std::span<const model::participant> served,
                        const disjunction& pieces);
  void add_transitions();
  void add_crossings(const disjunction& pieces);
  void add_pauses(const disjunction& pieces);
  /// Of the stepper's state, whose key is `key_`, and which is the target that was described last.
  std::optional<node_table::match> intern(const zone::dbm& z);

  const model::persistence& rules_;
  std::optional<zone::constraint> tick_;
  stepper steps_;
  /// Lists the moves of a target, for a condition that mentions deadlock.
  stepper lookahead_;
  successors next_;
  state_codec codec_;
  zone::space space_;
  zone::dbm universe_;
  zone::dbm current_;
  zone::dbm scratch_;
  node_table nodes_;
  bool covers_ = false;
  bool simulates_ = false;
  node_id visited_ = node_table::none;
  // Kept between calls, so that an edge allocates nothing.
  state_key key_;
  leg exit_;
  disjunction pieces_;
  disjunction everywhere_ = everywhere();

  // for_each_edge either numbers the targets for `visitor_`, or only keeps the `wanted_` edge in `found_`.
  const edge_visitor* visitor_ = nullptr;
  std::uint32_t ordinal_ = 0;
  std::optional<std::uint32_t> wanted_;
  timed_edge found_;
};

} // namespace tdmacheck::explore
