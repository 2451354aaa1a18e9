#include "support/cell_numbers.hpp"
#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <boost/algorithm/string/erase.hpp>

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

/// A header in words that are not known here cannot be told from a link.
void remark_on_lone_first(row_span body, const std::string& file, notes& remarks) {
  const table::row& first = body[0];
  if (!looks_numeric(first.cell(0)) && !names_any(body.subspan(1), first.cell(0)) &&
      !names_any(body.subspan(1), first.cell(1)))
    remarks.push_back(
        fmt::format("Line {} of {} was read as a link between {} and {}, which have no other. If it "
                    "is a header, call the columns source and target.",
                    first.line, file, first.cell(0), first.cell(1)));
}

/// Only its links declare a node here, so a slip of the hand would split one in two.
void check_spellings(const drawn_graph& graph) {
  std::unordered_map<std::string, node_id> first_spelling;
  for (const drawn_graph::arc& a : graph.arcs)
    for (const node_id k : {a.from, a.to})
      if (const node_id first = first_spelling.try_emplace(loosely(graph.names[k]), k).first->second;
          first != k)
        throw input_error(
            "{}: '{}' and '{}' differ only in letter case or zeros; spell them alike if they are one "
            "node, and rename one if not",
            graph.where(a.line), graph.names[first], graph.names[k]);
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
  constexpr std::size_t max_headings = 12;
  row_span body = rows.rows;
  std::optional<link_columns> header;
  for (std::size_t k = 0; !header && k < std::min(body.size(), max_headings); ++k)
    if (header = as_header(body[k], body.subspan(k + 1)); header)
      body = body.subspan(k + 1);
  // Without ratios, a header in a comment would say nothing that the plain list does not.
  if (!header && rows.caption && std::ranges::any_of(rows.caption->cells, names_ratio))
    header = as_header(*rows.caption, body);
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
  // A row of units.
  if (header && !body.empty() && body[0].cell(header->from).empty() && body[0].cell(header->to).empty() &&
      std::ranges::none_of(body[0].cells, looks_numeric))
    body = body.subspan(1);
  check_no_total(body, graph.file);
  if (header && body.empty())
    throw input_error("{}:{}: the file has a header, but no link below it", graph.file, header->names->line);
  const link_columns columns = header.value_or(link_columns{});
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
  if (!header && body.size() > 1)
    remark_on_lone_first(body, graph.file, remarks);
  check_spellings(graph);
  if (!directed)
    judge_direction(graph, header.has_value(), remarks);
}

} // namespace tdmacheck::tdma
