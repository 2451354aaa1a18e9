#pragma once

#include "explore/digraph.hpp"
#include "explore/liveness/zone_graph.hpp"

#include <set>

namespace tdmacheck::explore {

/// A path of the zone graph that ends in a cycle or, without one, where a run may end.
struct lasso {
  std::vector<leg> stem;
  std::vector<timed_edge> cycle;
};

/// Looks for a persistent run. A cycle must hold a transition, pass an accepting state and, under fairness,
/// serve every process: a generalised Büchi condition, which a strongly connected component decides.
class cycle_search {
public:
  cycle_search(const edge_index& index, const abstraction& abstract, const model::persistence& rules,
               const zone::space& zones, const budget& limits);

  [[nodiscard]] const zone::space& zones() const { return graph_.zones(); }
  [[nodiscard]] std::uint64_t visited() const { return visited_; }

  /// One that starts with some valuation of `z`.
  std::optional<lasso> from(const model::machine& state, const zone::dbm& z);

private:
  /// One of the things that a cycle has to show.
  using mark = std::uint32_t;
  struct label {
    std::uint32_t ordinal;
    /// An index into mark_sets_.
    std::uint32_t marks;
  };

  void expand(node_id node);
  /// A lasso without a cycle, if a run may end in `node`, which was expanded last.
  std::optional<lasso> ending_in(node_id node);
  std::optional<lasso> find_cycle();
  /// From `start` back to it by the arcs `inside` its component, past each of the marks that are `missing`.
  std::vector<timed_edge> cycle_through(node_id start, std::set<mark> missing, const arc_test& inside);
  [[nodiscard]] const std::vector<mark>& marks_of(std::size_t arc_index) const {
    return *mark_sets_[labels_[arc_index].marks];
  }
  std::vector<leg> stem_to(node_id node);

  const model::persistence& rules_;
  const budget& limits_;
  zone_graph graph_;
  mark marks_needed_;
  std::uint64_t visited_ = 0;
  std::vector<std::pair<node_id, leg>> roots_;
  std::vector<arc> arcs_;
  /// One for each arc.
  std::vector<label> labels_;
  std::map<std::vector<mark>, std::uint32_t> mark_ids_;
  std::vector<const std::vector<mark>*> mark_sets_;
};

} // namespace tdmacheck::explore
