#include "support/cell_numbers.hpp"
#include "support/text.hpp"
#include "tdma/link_header.hpp"
#include "tdma/topology_file.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace tdmacheck::tdma {
namespace {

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
  const bool fraction = looks_numeric(r.cell(1)) &&
                        parse_decimal(with_decimal_point(r.cell(1))).value_or(decimal{}).places != 0 &&
                        r.cells.size() > 2;
  if (fraction || r.cells.size() > 3 ||
      (r.cells.size() == 3 && !looks_numeric(r.cell(2)) && r.cell(2) != "{}"))
    throw input_error(
        "{}:{}: expected two node names and at most a weight, but the line has '{}'; positions need "
        "--range, and more columns need the header source,target",
        file, r.line, join(r.cells, " "));
}

/// The column that --threshold reads: the ratios, else the weights, else the third of three.
std::optional<std::size_t> ratio_column(const link_columns& columns, drawn_graph& graph) {
  const std::vector<std::string>& names = columns.names->cells;
  std::optional<std::size_t> found = columns.names->column({"weight"});
  if (names.size() == 3 && std::max(columns.from, columns.to) == 1)
    found = 2;
  for (std::size_t k = 0; k < names.size(); ++k)
    if (graph.holds_ratios(names[k]))
      found = k;
  return found;
}

void check_words(const table::row& r, const table::row& header, char separator, const std::string& file) {
  for (std::size_t k = header.cells.size(); separator == ' ' && k < r.cells.size(); ++k)
    if (!looks_numeric(r.cells[k]))
      throw input_error(
          "{}:{}: the line has more words than the header; put quotation marks around a name that "
          "has a space",
          file, r.line);
}

/// A header or footer is read as a link between two nodes that have no other.
void judge_lone_links(const link_rows& list, const drawn_graph& graph, notes& remarks) {
  constexpr node_id nobody = std::numeric_limits<node_id>::max();
  std::vector<node_id> partner(graph.names.size(), nobody);
  std::vector<bool> several(graph.names.size());
  for (const drawn_graph::arc& a : graph.arcs)
    for (const auto& [node, other] : {link{a.from, a.to}, link{a.to, a.from}})
      if (const node_id before = std::exchange(partner[node], other); before != nobody && before != other)
        several[node] = true;
  for (std::size_t k = 0; k < list.body.size(); ++k) {
    const table::row& r = list.body[k];
    if (several[graph.arcs[k].from] || several[graph.arcs[k].to] || graph.names.size() == 2)
      continue;
    if (is_link_header(r))
      throw input_error("{}:{}: this looks like a header among the links; keep one header, at the top",
                        graph.file, r.line);
    if (list.columns.names == nullptr && (k == 0 || k + 1 == list.body.size()) && !looks_numeric(r.cell(0)))
      remarks.push_back(fmt::format("Line {} of {} was read as a link between {} and {}, which have no "
                                    "other. If it is none, start it with #.",
                                    r.line, graph.file, r.cell(0), r.cell(1)));
  }
}

/// Only its links declare a node here, so a slip of the hand would split one in two.
void check_spellings(const drawn_graph& graph) {
  std::unordered_map<std::string, node_id> first_spelling;
  for (const drawn_graph::arc& a : graph.arcs)
    for (const node_id k : {a.from, a.to})
      if (const node_id first = first_spelling.try_emplace(loosely(graph.names[k]), k).first->second;
          first != k)
        throw input_error("{}: '{}' and '{}' look like two spellings of one name; spell them alike if they "
                          "are one node, and rename one if not",
                          graph.where(a.line), graph.names[first], graph.names[k]);
}

/// A cell that lists several neighbours would pass for one more node.
void check_single_names(const drawn_graph& graph) {
  for (const drawn_graph::arc& a : graph.arcs)
    if (const std::vector<std::string> parts = split(graph.names[a.to], ",;|/ ");
        parts.size() > 1 &&
        std::ranges::all_of(parts, [&](const std::string& part) { return graph.ids.contains(part); }))
      throw input_error("{}: '{}' looks like several nodes; give each link a line of its own",
                        graph.where(a.line), graph.names[a.to]);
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
  const bool directed = !graph.ratio_key.empty() || (answered > 0 && (has_header || answered / 2 > single));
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
  const link_rows list =
      find_links(rows, attributes.empty() ? SIZE_MAX : attributes.begin()->first, graph.file, remarks);
  const auto& [columns, body] = list;
  const bool header = columns.names != nullptr;
  const std::optional<std::size_t> ratios = header ? ratio_column(columns, graph) : 2;
  for (const table::row& r : body) {
    if (r.cell(columns.from).empty() || r.cell(columns.to).empty())
      throw input_error("{}:{}: a link needs two node names, but the line has '{}'", graph.file, r.line,
                        join(r.cells, " "));
    if (header && !graph.ratio_key.empty())
      check_width(r, *columns.names, graph.file);
    if (header)
      check_words(r, *columns.names, rows.separator, graph.file);
    else
      check_plain_row(r, graph.file);
    const node_id from = graph.node(r.cell(columns.from), r.line);
    drawn_graph::arc added{from, graph.node(r.cell(columns.to), r.line), true, {}, r.line};
    if (ratios)
      graph.take_ratio(added, header && !graph.ratio_key.empty() ? graph.ratio_key : "weight",
                       r.cell(*ratios));
    if (const auto found = attributes.find(r.line); found != attributes.end())
      for (const std::string& attribute : split(found->second, "{,}"))
        if (const std::vector<std::string> pair = split(attribute, ":'\""); pair.size() == 2)
          graph.take_ratio(added, pair[0], pair[1]);
    graph.add(std::move(added));
  }
  judge_lone_links(list, graph, remarks);
  check_spellings(graph);
  check_single_names(graph);
  if (!directed)
    judge_direction(graph, header, remarks);
}

} // namespace tdmacheck::tdma
