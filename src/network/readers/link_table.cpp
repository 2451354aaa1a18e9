#include "network/readers/readers.hpp"
#include "network/readers/sheet.hpp"
#include "support/cell_numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::network {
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

/// The pieces of Python's text between those separators that are outside all quotes and brackets.
std::vector<std::string_view> python_pieces(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char letter = text[k];
    if (quote != 0) {
      if (letter == '\\')
        ++k;
      else if (letter == quote)
        quote = 0;
    } else if (letter == '\'' || letter == '"') {
      quote = letter;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      --depth;
    } else if (letter == separator && depth == 0) {
      pieces.push_back(trim(text.substr(start, k - start)));
      start = k + 1;
    }
  }
  if (!trim(text.substr(start)).empty())
    pieces.push_back(trim(text.substr(start)));
  return pieces;
}

/// Without quotation marks, or the np.float64() in which NumPy 2 prints a number.
std::string_view python_value(std::string_view text) {
  if (const std::size_t open = text.find('('); text.starts_with("np.") && open != std::string_view::npos)
    return text.substr(open + 1, text.size() - open - 2);
  if (text.starts_with("np.")) // np.True_
    return text.substr(3, text.size() - 4);
  if (text.starts_with('\'') || text.starts_with('"'))
    return text.substr(1, text.size() - 2);
  return text;
}

void read_dictionary(std::string_view text, raw_graph::arc& into, legend& fields) {
  text = trim(text);
  for (const std::string_view entry : python_pieces(text.substr(1, text.size() - 2), ',')) {
    const std::vector<std::string_view> pair = python_pieces(entry, ':');
    if (pair.size() != 2)
      throw input_error("{}: '{:.40}' is no entry of a Python dictionary", fields.where(into.line), entry);
    fields.take(into.values, fields.attribute(subject::arc, python_value(pair[0])), python_value(pair[1]),
                into.line);
  }
}

bool is_link_header(const table::row& r, row_span below, const legend& fields) {
  std::optional<std::size_t> from = cell_with(role::source, r, subject::arc, fields);
  if (!from)
    from = cell_with(role::label, r, subject::arc, fields);
  const std::optional<std::size_t> to = cell_with(role::target, r, subject::arc, fields);
  if (!from || !to)
    return false;
  // Nodes may really be called "node1" or "sender".
  const auto is_numbered = [&](const table::row& each) {
    return lower_case(each.cell(*to)).starts_with("node");
  };
  if (is_numbered(r) && (below.empty() || is_numbered(below[0])))
    return false;
  return std::ranges::none_of(below, [&](const table::row& other) {
    return std::ranges::any_of(std::array{*from, *to}, [&](std::size_t k) {
      return other.cell(k) == r.cell(*from) || other.cell(k) == r.cell(*to);
    });
  });
}

/// Many formats begin with the numbers of nodes and links.
bool starts_with_counts(row_span rows) {
  const std::optional<std::int64_t> first = parse_integer(rows[0].cell(0));
  const std::optional<std::int64_t> second = parse_integer(rows[0].cell(1));
  const std::int64_t links = std::ssize(rows) - 1;
  if (!first || !second || links < 2 || (first != links && second != links))
    return false;
  std::set<std::string_view> nodes;
  for (const table::row& r : rows.subspan(1))
    nodes.insert({r.cell(0), r.cell(1)});
  // Nodes without links would count too.
  return (second == links && first >= std::ssize(nodes)) || (first == links && second == std::ssize(nodes));
}

/// A list without a header is read only where it cannot be anything else.
void check_one_reading(const sheet& list, const legend& fields) {
  const table::row& first = list.body[0];
  const std::string top = fields.where(first.line);
  if (is_position_header(first, fields) && looks_numeric(list.body.back().cell(1)))
    throw input_error("{}: the file has positions; give the radio's reach with --range", top);
  const auto is_bit = [](const std::string& cell) { return cell == "0" || cell == "1"; };
  if (list.body.size() > 2 &&
      std::ranges::all_of(list.body.subspan(1),
                          [&](const table::row& r) {
                            return r.cells.size() == list.body.size() &&
                                   std::all_of(r.cells.begin() + 1, r.cells.end(), is_bit);
                          }) &&
      (first.cells[0].empty() || is_bit(first.cells[0])))
    throw input_error("{}: this looks like an adjacency matrix; list the links instead, one a line", top);
  const auto has_number = [](const table::row& r) { return std::ranges::any_of(r.cells, looks_numeric); };
  const auto is_numbered = [](const table::row& r) {
    return looks_numeric(r.cell(0)) && looks_numeric(r.cell(1));
  };
  const bool ends_given = fields.is_given(role::source);
  if (!ends_given && list.body.size() > 1 && first.cells.size() > 1 && !has_number(first) &&
      (std::ranges::all_of(list.body.subspan(1), is_numbered) ||
       (first.cells.size() > 2 && has_number(list.body[1]))))
    throw input_error(
        "{}: '{}' looks like a header, but not of links; if it is, name their ends with --column "
        "source=NAME --column target=NAME, and if it is a title, start it with #",
        top, join(first.cells, " "));
  if (!ends_given && starts_with_counts(list.body))
    throw input_error("{}: '{}' may count the nodes and links; remove the line or, if it is a link, give "
                      "--column source=1",
                      top, join(first.cells, " "));
  for (const table::row& r : list.body)
    for (std::size_t k = 1; k < list.columns.size() && r.cells.size() > 1; ++k) {
      const role meaning = list.columns[k]->meaning;
      const bool is_coordinate = meaning == role::target && r.cells.size() > 2 && !ends_given &&
                                 parse_decimal(with_decimal_point(r.cell(k))).value_or(decimal{}).places != 0;
      if (is_coordinate || (meaning == role::weight && !looks_numeric(r.cell(k))) ||
          (meaning == role::unknown && !r.cell(k).empty()))
        throw input_error(
            "{}: expected two node names a line, and a weight on all lines or none, but this has "
            "'{}'; positions need --range, a list of neighbours one link a line, and other "
            "columns a header such as source,target or --ignore {}",
            fields.where(r.line), join(r.cells, " "), std::max<std::size_t>(k + 1, 3));
    }
}

/// Sorting a sheet can take its header along, which leaves links above it, or makes it one.
void check_header_on_top(const sheet& list, std::size_t from, std::size_t to, const raw_graph& graph) {
  const auto is_node = [&](std::string_view name) { return graph.ids.contains(std::string(name)); };
  for (const table::row& r : list.titles) {
    if (list.header == nullptr || r.cell(to).empty() || r.cells.size() > list.header->cells.size())
      continue;
    // "Floor,2" is a title even where there is a node 2.
    if (is_node(r.cell(from)) ||
        (looks_numeric(r.cell(to)) ? looks_numeric(r.cell(from)) : is_node(r.cell(to))))
      throw input_error("{}:{}: this looks like a link, but the header is below it, in line {}; move the "
                        "header up, or start a title with #",
                        graph.file, r.line, list.header->line);
  }
  std::vector<std::size_t> mentions(graph.nodes.size());
  for (const raw_graph::arc& a : graph.arcs) {
    ++mentions[a.from];
    ++mentions[a.to];
  }
  for (std::size_t k = 0; k < list.body.size(); ++k)
    if (mentions[graph.arcs[k].from] == 1 && mentions[graph.arcs[k].to] == 1 &&
        is_link_header(list.body[k], {}, graph.fields))
      throw input_error("{}:{}: this looks like a header among the links; keep one header, at the top",
                        graph.file, list.body[k].line);
}

/// Only its links declare a node here, so a slip of the hand would split one in two, and a cell that lists
/// several neighbours would pass for one more.
void check_names(const raw_graph& graph) {
  name_map<node_id> first_spelling;
  first_spelling.reserve(graph.names.size());
  for (node_id k = 0; k < graph.names.size(); ++k) {
    const std::string& name = graph.names[k];
    const auto where = [&] { return graph.fields.where(graph.nodes[k].line); };
    if (const node_id first = first_spelling.try_emplace(loosely(name), k).first->second; first != k)
      throw input_error("{}: '{}' and '{}' look like two spellings of one name; spell them alike if they "
                        "are one node, and rename one if not",
                        where(), graph.names[first], name);
    if (const std::vector<std::string> parts = split(name, ",;|/ ");
        parts.size() > 1 &&
        std::ranges::all_of(parts, [&](const std::string& part) { return graph.ids.contains(part); }))
      throw input_error("{}: '{}' looks like several nodes; give each link a line of its own", where(), name);
  }
}

/// A list that has links in both directions is directed data, in which the others are one-way.
void judge_direction(raw_graph& graph, bool has_header, notes& remarks) {
  std::vector<link> arcs;
  arcs.reserve(graph.arcs.size());
  for (const raw_graph::arc& a : graph.arcs)
    arcs.emplace_back(a.from, a.to);
  const auto ends_of = [](link a) -> link { return std::minmax(a.first, a.second); };
  // The two directions of a link become neighbours.
  std::ranges::sort(arcs, {}, [&](link a) { return std::pair(ends_of(a), a.first); });
  arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
  std::int64_t answered = 0;
  for (std::size_t k = 1; k < arcs.size(); ++k)
    if (ends_of(arcs[k - 1]) == ends_of(arcs[k]))
      answered += 2;
  const std::int64_t single = std::ssize(arcs) - answered;
  const bool directed = answered > 0 && (has_header || answered / 2 > single);
  for (raw_graph::arc& a : graph.arcs)
    a.directed = directed;
  if (!directed && answered > 0)
    remarks.push_back(
        fmt::format("{} lists {} in both directions and {} in one. All count in both; if the list is "
                    "directed, give --one-way keep, drop or mirror.",
                    graph.file, counted(answered / 2, "link"), single));
}

} // namespace

void read_links(std::string_view text, const settings& given, raw_graph& graph, notes& remarks) {
  std::string plain;
  const std::map<std::size_t, std::string_view> dictionaries = cut_attributes(text, plain);
  const table content = parse_table(plain, graph.file);
  const auto is_header = [&](const table::row& r, row_span below) {
    return !dictionaries.contains(r.line) && is_link_header(r, below, graph.fields);
  };
  sheet list(content, subject::arc, is_header, graph.fields);
  if (content.rows.empty())
    throw input_error("{}: the file is empty, but a network needs at least 2 nodes", graph.file);
  if (list.header == nullptr) {
    list.deal_out({role::source, role::target});
    if (!graph.fields.is_given(role::ratio) && list.column_with(role::unknown) == 2U)
      list.deal_out({role::weight});
    if (dictionaries.empty())
      graph.fields.check_flags();
    if (!dictionaries.contains(list.body[0].line) || list.columns.size() > 2)
      check_one_reading(list, graph.fields);
  } else if (!list.column_with(role::source)) {
    list.columns[cell_with(role::label, *list.header, subject::arc, graph.fields).value()]->meaning =
        role::source;
  }
  const std::size_t from = list.column_with(role::source).value_or(SIZE_MAX);
  const std::size_t to = list.column_with(role::target).value_or(SIZE_MAX);
  graph.arcs.reserve(list.body.size());
  for (const table::row& r : list.body) {
    if (r.cell(from).empty() || r.cell(to).empty())
      throw input_error("{}:{}: a link needs two node names, but the line has '{}'", graph.file, r.line,
                        join(r.cells, " "));
    raw_graph::arc added{.from = graph.node(r.cell(from), r.line),
                         .to = graph.node(r.cell(to), r.line),
                         .directed = true,
                         .values = list.values_of(r),
                         .line = r.line};
    if (const auto found = dictionaries.find(r.line); found != dictionaries.end())
      read_dictionary(found->second, added, graph.fields);
    graph.add(std::move(added));
  }
  check_header_on_top(list, from, to, graph);
  if (list.body.empty())
    throw input_error("{}:{}: the file has a header, but no link below it", graph.file, list.header->line);
  check_names(graph);
  list.list_titles(remarks);
  if (given.find("threshold") == nullptr && given.find("one-way") == nullptr &&
      !counts_every_delivering_link(graph, given))
    judge_direction(graph, list.header != nullptr, remarks);
}

} // namespace tdmacheck::network
