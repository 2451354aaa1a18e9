#pragma once

#include "explore/digraph.hpp"
#include "explore/liveness/zone_graph.hpp"

#include <map>

namespace tdmacheck::explore {

/// The edges of a zone graph, with what each shows of a cycle. A cycle must hold a transition, pass an
/// accepting state and, under fairness, serve every process: a generalised Büchi condition, which a strongly
/// connected component decides.
class marked_graph {
public:
  /// `served` processes must each be served: all under fairness, and otherwise none.
  marked_graph(std::size_t served, const budget& limits);

  void add(node_id source, bool is_accepting, const zone_graph::edge& e);
  void clear();

  [[nodiscard]] const std::vector<arc>& arcs() const { return arcs_; }
  [[nodiscard]] std::uint32_t ordinal_of(std::size_t k) const { return labels_[k].ordinal; }
  [[nodiscard]] bool is_transition(std::size_t k) const;
  [[nodiscard]] bool is_exact(std::size_t k) const { return labels_[k].is_exact; }

  /// The strongly connected components of the graph with other targets for its arcs.
  struct components {
    /// One for each of the graph's.
    std::vector<arc> arcs;
    /// By node.
    std::vector<std::uint32_t> number{};
    /// The nodes of those that have all marks, in order.
    std::vector<node_id> accepted{};
  };
  /// Each arc leads to what `stand_in_for` gives for its target.
  [[nodiscard]] components split(node_id nodes, const std::function<node_id(node_id)>& stand_in_for) const;
  /// The arcs of a cycle from an accepted node that has all marks.
  [[nodiscard]] std::vector<std::size_t> cycle_through(node_id start, const components& parts) const;

private:
  using mark = std::uint32_t;
  struct label {
    std::uint32_t ordinal;
    /// An index into mark_sets_.
    std::uint32_t marks : 31;
    bool is_exact : 1;
  };

  [[nodiscard]] const std::vector<mark>& marks_of(std::size_t k) const {
    return *mark_sets_[labels_[k].marks];
  }

  mark marks_needed_;
  const budget& limits_;
  std::vector<arc> arcs_;
  /// One for each arc.
  std::vector<label> labels_;
  std::map<std::vector<mark>, std::uint32_t> mark_ids_;
  std::vector<const std::vector<mark>*> mark_sets_;
  /// Kept between calls, so that an edge allocates nothing.
  std::vector<mark> marks_;
};

} // namespace tdmacheck::explore
