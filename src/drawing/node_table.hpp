#pragma once

#include "document/result.hpp"
#include "drawing/link_classes.hpp"

namespace tdmacheck::drawing {

/// A browser takes minutes to lay out a table with more.
inline constexpr network::node_id most_rows = 100'000;

/// Has a row for each node, and grows by columns. A click on a row finds the node on the map.
class node_table {
public:
  /// Begins with the name, the figure by which the rows are sorted, and the number of neighbours.
  node_table(const network::topology& graph, std::string figure, std::span<const std::int64_t> figures);

  template <class CellOf>
  void add(document::table::column column, const CellOf& cell_of) {
    cells_.columns.push_back(std::move(column));
    for (std::size_t k = 0; k < cells_.rows.size(); ++k)
      cells_.rows[k].emplace_back(cell_of(cells_.subjects[k].front()));
  }

  /// Adds each node's least margin, and the other end of that link.
  void add_tightest_links(std::span<const ranked_link> links, const margin_scale& scale);

  void append_to(document::result& out, std::string title, std::string caption) &&;

private:
  const network::topology& graph_;
  document::table cells_;
};

} // namespace tdmacheck::drawing
