#include "drawing/node_table.hpp"

#include <numeric>

namespace tdmacheck::drawing {

using network::link;
using network::node_id;

node_table::node_table(const network::topology& graph, std::string figure,
                       std::span<const std::int64_t> figures)
    : graph_(graph) {
  std::vector<node_id> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](node_id node) { return figures[node]; });
  cells_.rows.resize(order.size());
  for (const node_id node : order)
    cells_.subjects.push_back({node});
  add({.title = "node"}, [&](node_id node) { return graph.names[node]; });
  add({.title = std::move(figure), .holds_numbers = true},
      [&](node_id node) { return std::to_string(figures[node]); });
  add({.title = "neighbours", .holds_numbers = true},
      [&](node_id node) { return std::to_string(graph.neighbours[node].size()); });
}

void node_table::add_tightest_links(std::span<const ranked_link> links, const margin_scale& scale) {
  struct tightest {
    double margin;
    node_id other;
  };
  std::vector<std::optional<tightest>> of_node(graph_.size());
  for (const auto& [way, margin] : links)
    for (const auto& [node, other] : {link{way.sender, way.listener}, link{way.listener, way.sender}})
      if (!of_node[node] || margin < of_node[node]->margin)
        of_node[node] = {.margin = margin, .other = other};
  add({.title = "least margin", .holds_numbers = true},
      [&](node_id node) -> std::string { return of_node[node] ? scale.text(of_node[node]->margin) : ""; });
  add({.title = "on the link with"},
      [&](node_id node) -> std::string { return of_node[node] ? graph_.names[of_node[node]->other] : ""; });
}

void node_table::append_to(document::result& out, std::string title, std::string caption) && {
  out.add_appendix(std::move(title), std::move(caption), std::move(cells_));
}

} // namespace tdmacheck::drawing
