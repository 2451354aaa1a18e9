#pragma once

#include "explore/components.hpp"
#include "explore/zone_graph.hpp"

namespace tdmacheck::explore {

/// A path of the zone graph that ends in a cycle or, without one, where a run may end.
struct lasso {
  std::vector<leg> stem;
  std::vector<link> cycle;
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
  using mark = std::uint32_t;
  struct label {
    std::uint32_t ordinal;
    /// An index into mark_sets_.
    std::uint32_t marks;
  };
  using arc_test = std::function<bool(std::size_t)>;

  void expand(node_id node);
  std::optional<lasso> find_cycle();
  /// The fewest allowed arcs from one of `sources` up to and with a wanted arc.
  std::vector<std::size_t> shortest(const std::vector<node_id>& sources, const arc_test& allowed,
                                    const arc_test& wanted);
  std::vector<leg> stem_to(node_id node);

  const model::persistence& rules_;
  const budget& limits_;
  zone_graph graph_;
  mark marks_needed_;
  std::uint64_t visited_ = 0;
  std::vector<std::pair<node_id, leg>> roots_;
  std::vector<arc> arcs_;
  std::vector<label> labels_;
  /// By node, where its arcs begin and end.
  std::vector<std::pair<std::size_t, std::size_t>> outgoing_;
  std::map<std::vector<mark>, std::uint32_t> mark_ids_;
  std::vector<const std::vector<mark>*> mark_sets_;
};

} // namespace tdmacheck::explore
