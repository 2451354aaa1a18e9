#include "tdma/link_header.hpp"

#include "support/cell_numbers.hpp"
#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <array>

namespace tdmacheck::tdma {
namespace {

using row_span = std::span<const table::row>;

bool axis_named(std::string_view cell) {
  const std::vector<std::string> words = split(lower_case(cell), " _-.([");
  return std::ranges::count(words, "x") + std::ranges::count(words, "y") != 0;
}

bool names_any(row_span rows, std::string_view name) {
  return std::ranges::any_of(rows,
                             [&](const table::row& r) { return r.cell(0) == name || r.cell(1) == name; });
}

/// The column called one of `names`, perhaps with words that say only that it holds nodes, as in "Source ID".
std::optional<std::size_t> end_column(const table::row& r, std::initializer_list<std::string_view> names) {
  if (const std::optional<std::size_t> exact = r.column(names))
    return exact;
  for (std::size_t k = 0; k < r.cells.size(); ++k) {
    std::string rest = lower_case(r.cells[k].substr(0, 64));
    for (const char* filler : {"node", "mote", "device", "name", "address", "mac", "id", " ", "_", "-", "."})
      boost::erase_all(rest, filler);
    if (std::ranges::count(names, rest) != 0)
      return k;
  }
  return std::nullopt;
}

std::optional<link_columns> as_header(const table::row& r, row_span below) {
  const auto from = end_column(
      r, {"source", "src", "from", "sender", "tx", "node a", "node_a", "node 1", "node_1", "node1"});
  const auto to = end_column(r, {"target", "dst", "dest", "destination", "to", "receiver", "rx", "neighbour",
                                 "neighbor", "node b", "node_b", "node 2", "node_2", "node2"});
  if (!to || (!from && !r.column({"node"})))
    return std::nullopt;
  const link_columns columns{from ? *from : *r.column({"node"}), *to, &r};
  // Nodes may really be called "node1" or "sender".
  const bool like_the_rest = lower_case(r.cell(columns.to)).starts_with("node") &&
                             (below.empty() || lower_case(below[0].cell(columns.to)).starts_with("node"));
  if (like_the_rest || names_any(below, r.cell(columns.from)) || names_any(below, r.cell(columns.to)))
    return std::nullopt;
  return columns;
}

/// Whether a row above the first link is a title or an unknown header, and no link.
bool is_heading(const table::row& r, row_span below) {
  if (below.empty() || (looks_numeric(r.cell(0)) && r.cells.size() < 3) || names_any(below, r.cell(0)) ||
      names_any(below, r.cell(1)))
    return false;
  const table::row& last = below.back();
  if (r.cells.size() == 1 || (r.cells.size() > 2 && !looks_numeric(r.cell(2)) &&
                              (last.cells.size() == 2 || looks_numeric(last.cell(2)))))
    return true;
  const auto numbered = [](const table::row& each) {
    return looks_numeric(each.cell(0)) && looks_numeric(each.cell(1));
  };
  const auto first = std::ranges::find_if(below, numbered);
  return !numbered(r) && first != below.end() && first - below.begin() < 4 &&
         std::all_of(first, below.end(), numbered) && !looks_numeric(r.cell(0));
}

std::string heading_remark(const table::row& r, const std::string& file) {
  return fmt::format("Line {} of {} was read as a heading, not as a link.", r.line, file);
}

/// Sorting a sheet can take its header along, and the rows above it are then no titles.
void check_titles(row_span above, const link_rows& list, const std::string& file, notes& remarks) {
  const link_columns& columns = list.columns;
  const auto is_node = [&](std::string_view name) {
    return std::ranges::any_of(list.body, [&](const table::row& r) {
      return r.cell(columns.from) == name || r.cell(columns.to) == name;
    });
  };
  for (const table::row& r : above) {
    const std::string_view from = r.cell(columns.from);
    const std::string_view to = r.cell(columns.to);
    if (from.empty() || to.empty() || r.cells.size() > columns.names->cells.size())
      continue;
    // "Floor,2" is a title even where there is a node 2.
    if (is_node(from) || (looks_numeric(to) ? looks_numeric(from) : is_node(to)))
      throw input_error("{}:{}: this looks like a link, but the header is below it, in line {}; move the "
                        "header up, or start a title with #",
                        file, r.line, columns.names->line);
    remarks.push_back(heading_remark(r, file));
  }
}

/// Three rows of it would pass for links with weights.
void check_no_matrix(row_span rows, const std::string& file) {
  const auto is_bits = [&](const table::row& r) {
    return r.cells.size() == rows.size() &&
           std::all_of(r.cells.begin() + 1, r.cells.end(),
                       [](const std::string& cell) { return cell == "0" || cell == "1"; });
  };
  const auto is_bit = [](const table::row& r) { return r.cells[0] == "0" || r.cells[0] == "1"; };
  if (rows.size() > 2 && std::ranges::all_of(rows.subspan(1), is_bits) &&
      (rows[0].cells[0].empty() || std::ranges::all_of(rows, is_bit)))
    throw input_error("{}: this looks like an adjacency matrix; list the links instead, one a line", file);
}

} // namespace

bool is_link_header(const table::row& r) { return as_header(r, {}).has_value(); }

link_rows find_links(const table& content, std::size_t first_sure_link, const std::string& file,
                     notes& remarks) {
  const row_span rows = content.rows;
  row_span body = rows;
  std::optional<link_columns> header;
  for (std::size_t k = 0; !header && k < std::min(rows.size(), max_headings); ++k)
    if (header = as_header(rows[k], rows.subspan(k + 1)); header) {
      body = rows.subspan(k + 1);
      check_distinct(rows[k], std::array{header->from, header->to}, file);
      check_titles(rows.first(k), {*header, body}, file, remarks);
    }
  // Without ratios, a header in a comment would say nothing that the plain list does not.
  if (!header && content.caption && std::ranges::any_of(content.caption->cells, names_ratio))
    header = as_header(*content.caption, body);
  if (!header)
    check_no_matrix(rows, file);
  for (std::size_t k = 0; !header && k < max_headings && !body.empty() && body[0].line < first_sure_link &&
                          is_heading(body[0], body.subspan(1));
       ++k) {
    if (std::ranges::count_if(body[0].cells, [](const std::string& cell) { return axis_named(cell); }) >= 2)
      throw input_error("{}:{}: the file has positions; give the radio's reach with --range", file,
                        body[0].line);
    if (body[0].cells.size() == 3 &&
        body[0].column({"", "id", "index", "no", "no.", "nr", "nr.", "link", "edge"}) == 0U)
      throw input_error(
          "{}:{}: the first column seems to number the links; call the nodes' columns source and target",
          file, body[0].line);
    remarks.push_back(heading_remark(body[0], file));
    body = body.subspan(1);
  }
  // A row of units.
  if (header && !body.empty() && body[0].cell(header->from).empty() && body[0].cell(header->to).empty() &&
      std::ranges::none_of(body[0].cells, looks_numeric))
    body = body.subspan(1);
  check_no_total(body, file);
  if (header && body.empty())
    throw input_error("{}:{}: the file has a header, but no link below it", file, header->names->line);
  return {header.value_or(link_columns{}), body};
}

} // namespace tdmacheck::tdma
