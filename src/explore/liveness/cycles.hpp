#pragma once

#include "explore/liveness/lasso.hpp"
#include "explore/liveness/marked_graph.hpp"

#include <deque>

namespace tdmacheck::explore {

/// What the searches for one persistent run have in common.
struct cycle_question {
  const edge_index& index;
  const abstraction& abstract;
  const model::persistence& rules;
  const search_options& options;
  const budget& limits;
  zone::space zones;
  /// The nodes that they have expanded, and may.
  std::uint64_t visited = 0;
  std::uint64_t most_visited = UINT64_MAX;
};

/// Looks for a persistent run in one zone graph, a node at a time.
///
/// Where a node may cover a smaller one, every run still has a path, but a cycle need not have a run. So the
/// absence of cycles is a proof, and a component that has some is a suspect (Herbreteau, Srivathsan, Tran and
/// Walukiewicz, "Why liveness for timed automata is hard, and what we can do about it"). One cycle of it is
/// tried on exact zones. If that fails, the suspects' discrete states are searched again without covering,
/// except by zones already known to start no run (Laarman, Olesen, Dalsgaard, Larsen and van de Pol,
/// "Multi-core emptiness checking of timed Büchi automata using inclusion abstraction").
class cycle_search {
public:
  enum class order : std::uint8_t {
    breadth,
    first_edge, ///< depth first, along a node's first edge
    last_edge,  ///< depth first, along its last
  };

  cycle_search(cycle_question& asked, order by, bool covers);

  /// The run may begin with any valuation of `z`.
  void add_roots(const model::machine& state, const zone::dbm& z);
  [[nodiscard]] bool is_idle() const { return waiting_.empty(); }
  /// Expands a node that waits, and now and then looks for a cycle.
  std::optional<lasso> advance();
  /// Once it is idle, decides whether a run begins in one of the roots.
  std::optional<lasso> conclude();

private:
  /// A node on the path of a depth-first search.
  struct step {
    node_id node;
    /// So many nodes wait once its successors have had their turn.
    std::size_t waiting;
    std::size_t first_arc;
    std::size_t end_arc;
  };

  /// The search for cycles in the graph as it is, which may expand `effort` further nodes to try suspects.
  std::optional<lasso> find_cycle(std::uint64_t effort);
  std::optional<lasso> search_suspects(const std::vector<node_id>& suspects, std::uint64_t effort);
  /// Forgets all nodes, in which no run begins, and starts from the node that `other` visited last.
  void restart_from(const zone_graph& other);

  void expand(node_id node);
  /// Takes the nodes off the path whose successors have all had their turn.
  void backtrack();
  void queue_target_of(const zone_graph::edge& e);
  /// The node itself, unless it was replaced before its turn came.
  node_id stand_in_for(node_id node);
  std::vector<timed_edge> timing_of(const std::vector<std::size_t>& arcs);
  /// By exact arcs, of which one made each node.
  lasso path_to(node_id node);

  cycle_question& asked_;
  order order_;
  bool covers_;
  /// A node is abandoned as soon as all its successors are.
  bool abandons_ = false;
  zone_graph graph_;
  marked_graph marks_;
  std::vector<node_id> roots_;
  /// One for each root.
  std::vector<leg> first_stays_;
  std::deque<node_id> waiting_;
  /// Only kept if it abandons nodes.
  std::vector<step> path_;
  /// By node.
  std::vector<bool> is_expanded_;
  std::uint64_t expanded_ = 0;
  std::uint64_t next_look_;
};

} // namespace tdmacheck::explore
