#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::tdma {
namespace {

using row_span = std::span<const table::row>;

struct link_columns {
  std::size_t from = 0;
  std::size_t to = 1;
  const table::row* names = nullptr;
};

bool is_number(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string_view::npos &&
         cell.find_first_not_of("0123456789.,eE+-% ") == std::string_view::npos;
}

bool axis_named(std::string_view cell) {
  const std::vector<std::string> words = split(lower_case(cell), " _-.([");
  return std::ranges::count(words, "x") + std::ranges::count(words, "y") != 0;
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
  if (below.empty() || (is_number(r.cell(0)) && r.cells.size() < 3) || names_any(below, r.cell(0)) ||
      names_any(below, r.cell(1)))
    return false;
  const table::row& last = below.back();
  if (r.cells.size() == 1 ||
      (r.cells.size() > 2 && !is_number(r.cell(2)) && (last.cells.size() == 2 || is_number(last.cell(2)))))
    return true;
  const auto numbered = [](const table::row& each) {
    return is_number(each.cell(0)) && is_number(each.cell(1));
  };
  const auto first = std::ranges::find_if(below, numbered);
  return !numbered(r) && first != below.end() && first - below.begin() < 4 &&
         std::all_of(first, below.end(), numbered) && !is_number(r.cell(0));
}

/// Cuts networkx's attributes, as in `a b {'weight': 2}`, off each line, and returns them by line number.
std::map<std::size_t, std::string_view> cut_attributes(std::string_view text, std::string& rest) {
  std::map<std::size_t, std::string_view> attributes;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const std::size_t open = std::min({line.find("{}"), line.find("{'"), line.find("{\"")});
        open != std::string_view::npos && trim(line).ends_with('}')) {
      attributes[number] = line.substr(open);
      line = line.substr(0, open);
    }
    rest.append(line).push_back('\n');
  }
  return attributes;
}

void check_plain_row(const table::row& r, const std::string& file) {
  const bool fraction = is_number(r.cell(1)) &&
                        parse_decimal(with_decimal_point(r.cell(1))).value_or(decimal{}).places != 0 &&
                        r.cells.size() > 2;
  if (fraction || r.cells.size() > 3 || (r.cells.size() == 3 && !is_number(r.cell(2)) && r.cell(2) != "{}"))
    throw input_error(
        "{}:{}: expected two node names and at most a weight, but the line has '{}'; positions need "
        "--range, and more columns need the header source,target",
        file, r.line, join(r.cells, " "));
}

/// A list that has links in both directions is directed data, in which the others are one-way.
void judge_direction(drawn_graph& graph, bool has_header, notes& remarks) {
  std::set<link> arcs;
  for (const drawn_graph::arc& a : graph.arcs)
    arcs.emplace(a.from, a.to);
  const auto answered = std::ranges::count_if(arcs, [&](const link& a) {
    return arcs.contains({a.second, a.first});
  });
  const std::int64_t single = std::ssize(arcs) - answered;
  const bool directed = graph.has_ratios || (answered > 0 && (has_header || answered / 2 > single));
  for (drawn_graph::arc& a : graph.arcs)
    a.directed = directed;
  if (!directed && answered > 0)
    remarks.push_back(
        fmt::format("{} lists {} in both directions and {} in one. All count in both; if the list is "
                    "directed, give --one-way.",
                    graph.file, counted(answered / 2, "link"), single));
}

} // namespace

void read_links(std::string_view text, bool directed, drawn_graph& graph, notes& remarks) {
  std::string plain;
  const std::map<std::size_t, std::string_view> attributes = cut_attributes(text, plain);
  const table rows = parse_table(plain, graph.file);
  constexpr std::size_t max_headings = 12;
  row_span body = rows.rows;
  std::optional<link_columns> header;
  for (std::size_t k = 0; !header && k < std::min(body.size(), max_headings); ++k)
    if (header = as_header(body[k], body.subspan(k + 1)); header)
      body = body.subspan(k + 1);
  for (std::size_t k = 0; !header && k < max_headings && !body.empty() &&
                          !attributes.contains(body[0].line) && is_heading(body[0], body.subspan(1));
       ++k) {
    if (std::ranges::count_if(body[0].cells, [](const std::string& cell) { return axis_named(cell); }) >= 2)
      throw input_error("{}:{}: the file has positions; give the radio's reach with --range", graph.file,
                        body[0].line);
    remarks.push_back(
        fmt::format("Line {} of {} was read as a heading, not as a link.", body[0].line, graph.file));
    body = body.subspan(1);
  }
  if (header && body.empty())
    throw input_error("{}:{}: the file has a header, but no link below it", graph.file, header->names->line);
  const link_columns columns = header.value_or(link_columns{});
  for (const table::row& r : body) {
    if (r.cell(columns.from).empty() || r.cell(columns.to).empty())
      throw input_error("{}:{}: a link needs two node names, but the line has '{}'", graph.file, r.line,
                        join(r.cells, " "));
    if (!header)
      check_plain_row(r, graph.file);
    const node_id from = graph.node(r.cell(columns.from));
    drawn_graph::arc added{from, graph.node(r.cell(columns.to)), true, header ? "" : std::string(r.cell(2)),
                           r.line};
    for (std::size_t k = 0; header && k < columns.names->cells.size(); ++k)
      graph.take_ratio(added,
                       columns.names->cells.size() == 3 && k == 2 && !names_ratio(columns.names->cells[k])
                           ? "weight"
                           : columns.names->cell(k),
                       r.cell(k));
    if (const auto found = attributes.find(r.line); found != attributes.end())
      for (const std::string& attribute : split(found->second, "{,}"))
        if (const std::vector<std::string> pair = split(attribute, ":'\""); pair.size() == 2)
          graph.take_ratio(added, pair[0], pair[1]);
    graph.add(std::move(added));
  }
  if (!directed)
    judge_direction(graph, header.has_value(), remarks);
}

} // namespace tdmacheck::tdma
