#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <algorithm>

namespace tdmacheck::tdma {
namespace {

using row_span = std::span<const table::row>;

struct link_columns {
  std::size_t from = 0;
  std::size_t to = 1;
};

bool is_number(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string_view::npos &&
         cell.find_first_not_of("0123456789.,eE+-% ") == std::string_view::npos;
}

bool names_any(row_span rows, std::string_view name) {
  return std::ranges::any_of(rows,
                             [&](const table::row& r) { return r.cell(0) == name || r.cell(1) == name; });
}

std::optional<link_columns> as_header(const table::row& r, row_span below) {
  const auto from =
      r.column({"source", "src", "from", "sender", "tx", "node a", "node_a", "node 1", "node_1", "node1"});
  const auto to = r.column({"target", "dst", "dest", "destination", "to", "receiver", "rx", "neighbour",
                            "neighbor", "node b", "node_b", "node 2", "node_2", "node2"});
  if (!to || (!from && !r.column({"node"})))
    return std::nullopt;
  const link_columns columns{from ? *from : *r.column({"node"}), *to};
  // Nodes may really be called "node1" or "sender".
  const bool like_the_rest = lower_case(r.cell(columns.to)).starts_with("node") && !below.empty() &&
                             lower_case(below[0].cell(columns.to)).starts_with("node");
  if (below.empty() || like_the_rest || names_any(below, r.cell(columns.from)) ||
      names_any(below, r.cell(columns.to)))
    return std::nullopt;
  return columns;
}

/// Whether a row above the first link is a title or an unknown header, and no link.
bool is_heading(const table::row& r, row_span below) {
  if (below.empty() || (is_number(r.cell(0)) && r.cells.size() < 3) || names_any(below, r.cell(0)) ||
      names_any(below, r.cell(1)))
    return false;
  const table::row& last = below.back();
  if (r.cells.size() == 1 ||
      (r.cells.size() > 2 && !is_number(r.cell(2)) && !r.cell(2).starts_with('{') &&
       (last.cells.size() == 2 || is_number(last.cell(2)) || last.cell(2).starts_with('{'))))
    return true;
  const auto numbered = [](const table::row& each) {
    return is_number(each.cell(0)) && is_number(each.cell(1));
  };
  const auto first = std::ranges::find_if(below, numbered);
  return !numbered(r) && first != below.end() && first - below.begin() < 4 &&
         std::all_of(first, below.end(), numbered) && !is_number(r.cell(0));
}

} // namespace

void read_links(const table& rows, const settings& /*given*/, drawn_graph& graph, notes& remarks) {
  constexpr std::size_t max_headings = 12;
  row_span body = rows.rows;
  std::optional<link_columns> header;
  for (std::size_t k = 0; !header && k < std::min(body.size(), max_headings); ++k)
    if (header = as_header(body[k], body.subspan(k + 1)); header)
      body = body.subspan(k + 1);
  for (std::size_t k = 0;
       !header && k < max_headings && !body.empty() && is_heading(body[0], body.subspan(1)); ++k) {
    remarks.push_back(
        fmt::format("Line {} of {} was read as a heading, not as a link.", body[0].line, graph.file));
    body = body.subspan(1);
  }
  const link_columns columns = header.value_or(link_columns{});
  for (const table::row& r : body) {
    if (r.cell(columns.from).empty() || r.cell(columns.to).empty())
      throw input_error("{}:{}: a link needs two node names, but the line has '{}'", graph.file, r.line,
                        join(r.cells, " "));
    if (!header && r.cells.size() > 2 && !r.cell(2).starts_with('{') &&
        (r.cells.size() > 3 || !is_number(r.cell(2))))
      throw input_error(
          "{}:{}: expected two node names and at most a weight, but the line has '{}'; more columns need "
          "the header source,target, and positions need --range",
          graph.file, r.line, join(r.cells, " "));
    const node_id from = graph.node(r.cell(columns.from));
    graph.add({from, graph.node(r.cell(columns.to)), false, {}, r.line});
  }
}

} // namespace tdmacheck::tdma
