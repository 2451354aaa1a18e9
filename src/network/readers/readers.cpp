#include "network/readers/readers.hpp"

#include "network/flags.hpp"
#include "network/readers/cooja.hpp"
#include "support/cell_numbers.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <unordered_set>

namespace tdmacheck::network {
namespace {

/// igraph and yEd number the nodes, and keep their names beside the ids. The names count if each node has
/// one of its own. Returns the ids that were replaced, unless --column has said which of the two is meant.
std::vector<std::string> adopt_names(raw_graph& graph) {
  const field* naming = graph.fields.find(role::node);
  if (naming == nullptr || naming->of != subject::node)
    return {};
  const bool chosen = graph.fields.is_given(role::node);
  std::vector<std::string> names;
  std::unordered_set<std::string_view> taken;
  for (const raw_graph::vertex& node : graph.nodes) {
    const std::string_view name = node.values[role::node];
    if (!is_name(name) || !taken.insert(name).second) {
      if (chosen)
        throw input_error("{}: {} gives node {} no name of its own", graph.file, naming->description(),
                          node.spelling);
      graph.fields.leave_unused(role::node);
      return {};
    }
    names.emplace_back(name);
  }
  std::swap(names, graph.names);
  if (chosen)
    return {};
  return names;
}

/// Nothing where a coordinate is no number, since only pictures use them.
std::optional<std::array<double, 2>> position_of(const role_values& values) {
  if (values[role::point].empty() && values[role::y].empty())
    return std::nullopt;
  std::vector<std::string> written = split(values[role::point], "()[],!");
  if (written.size() < 2)
    written = {with_decimal_point(values[role::x]), with_decimal_point(values[role::y])};
  constexpr double farthest = 1e100;
  std::array<double, 2> position{};
  for (std::size_t axis = 0; axis < position.size(); ++axis) {
    const std::string_view text = written[axis];
    if (std::from_chars(text.begin(), text.end(), position.at(axis)).ec != std::errc() ||
        !(std::abs(position.at(axis)) < farthest))
      return std::nullopt;
  }
  return position;
}

topology with_arcs(const std::string& source, std::vector<std::string> names, chosen_arcs arcs) {
  std::vector<link> links;
  links.reserve(arcs.all.size());
  for (const arc each : arcs.all)
    links.emplace_back(each.sender, each.listener);
  topology result(source, std::move(names), links);
  result.set_directions(arcs.all);
  result.set_weak(std::move(arcs.weak));
  return result;
}

/// Those `stated` so far and those of the nodes' last values, with each node at its `place` in node order.
std::vector<stated_value> values_of(role wanted, std::vector<stated_value> stated, const raw_graph& graph,
                                    std::span<const node_id> place) {
  for (node_id k = 0; k < graph.nodes.size(); ++k)
    if (const std::string_view text = graph.nodes[k].values[wanted]; !text.empty())
      stated.push_back({.node = k, .text = text, .line = graph.nodes[k].line});
  for (stated_value& each : stated)
    each.node = place[each.node];
  return stated;
}

/// With each node at its `place` in node order. Between nodes that have no link, no ratio matters.
std::vector<listed_arc> ratios_of(const raw_graph& graph, std::span<const node_id> place,
                                  const topology& linked) {
  std::vector<listed_arc> listed;
  if (!graph.measure)
    return listed;
  for (const raw_graph::arc& a : graph.arcs) {
    const node_id from = place[a.from];
    const node_id to = place[a.to];
    if (!std::ranges::binary_search(linked.neighbours[from], to))
      continue;
    const std::string ratio(a.values[*graph.measure]);
    listed.push_back({.ends = {.sender = from, .listener = to}, .ratio = ratio});
    if (!a.directed)
      listed.push_back({.ends = {.sender = to, .listener = from}, .ratio = ratio});
  }
  std::ranges::stable_sort(listed, {}, &listed_arc::ends);
  return listed;
}

void check_flags_apply(const settings& given, bool file_has_range) {
  const bool has_range = given.find("range") != nullptr;
  if (const setting* weak = given.find("weak-range"); weak != nullptr && !has_range && !file_has_range)
    weak->refuse("this needs a table of positions and --range, past which links are weak");
  if (const setting* weak = given.find("weak-threshold");
      weak != nullptr && given.find("threshold") == nullptr)
    weak->refuse("this needs delivery ratios and --threshold, below which links are weak");
  if (const setting* choice = given.find("one-way");
      choice != nullptr && has_range && lower_case(choice->text) == "keep")
    choice->refuse("the links that --range finds all work both ways");
}

topology in_node_order(const raw_graph& graph, chosen_arcs arcs, std::span<const std::string> file_ids,
                       const std::string& source, sync_periods* periods) {
  std::vector<node_id> order(graph.names.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::int64_t> numbers;
  for (const std::string& name : graph.names)
    if (const std::optional<std::int64_t> number = parse_integer(name))
      numbers.push_back(*number);
  if (numbers.size() == order.size())
    std::ranges::stable_sort(order, {}, [&](node_id k) { return numbers[k]; });
  std::vector<node_id> place(order.size());
  std::vector<std::string> names;
  for (const node_id k : order) {
    place[k] = static_cast<node_id>(names.size());
    names.push_back(graph.names[k]);
  }
  for (std::vector<arc>* list : {&arcs.all, &arcs.weak})
    for (arc& each : *list)
      each = {.sender = place[each.sender], .listener = place[each.listener]};
  topology result = with_arcs(source, std::move(names), std::move(arcs));
  add_tolerances(result, values_of(role::ppm, graph.tolerances, graph, place), graph.file, graph.separator);
  if (periods != nullptr)
    add_periods(*periods, result, values_of(role::sync_period, graph.periods, graph, place), graph.file,
                graph.separator);
  result.ratios = ratios_of(graph, place, result);
  for (const node_id k : order) {
    if (!file_ids.empty())
      result.file_ids.push_back(file_ids[k]);
    if (const auto position = position_of(graph.nodes[k].values))
      result.positions.push_back(*position);
  }
  if (result.positions.size() != order.size())
    result.positions.clear();
  return result;
}

/// By its first statement, whatever the file is called.
bool is_dot(std::string_view text) {
  const std::vector<std::string> words =
      split(lower_case(text.substr(0, std::min<std::size_t>(text.find('{'), 4096))), " \t\n");
  const auto keyword = std::ranges::find_if(
      words, [](const std::string& word) { return word == "graph" || word == "digraph"; });
  return text.find('{') != std::string_view::npos && keyword != words.end() &&
         (keyword == words.begin() || words[0] == "strict" || words[0].starts_with('/'));
}

} // namespace

node_id raw_graph::node(std::string_view spelling, std::size_t line) {
  const std::string_view name = trim(spelling);
  const auto [entry, is_new] = ids.try_emplace(std::string(name), static_cast<node_id>(names.size()));
  if (is_new) {
    if (!is_name(name))
      check_name(name, fields.where(line));
    names.emplace_back(name);
    nodes.push_back({.spelling = std::string(spelling), .line = line});
  }
  if (const std::string& first = nodes[entry->second].spelling; first != spelling)
    throw input_error("{}: '{}' and '{}' differ only in the spaces around them", fields.where(line), first,
                      spelling);
  if (std::ssize(names) > max_nodes)
    throw input_error("{}: there are more than the limit of {} nodes", file, with_thousands(max_nodes));
  return entry->second;
}

void raw_graph::add(arc added) {
  if (added.from == added.to)
    throw input_error("{}: node {} is linked to itself", fields.where(added.line), names[added.from]);
  if (std::ssize(arcs) >= max_links)
    throw input_error("{}: there are more than the limit of {} links", file, with_thousands(max_links));
  arcs.push_back(std::move(added));
}

std::string raw_graph::mention(const arc& a) const {
  return fmt::format("{}: the link from {} to {}", fields.where(a.line), names[a.from], names[a.to]);
}

void raw_graph::describe(node_id described, const role_values& values, std::size_t line) {
  if (!values[role::ppm].empty())
    tolerances.push_back({.node = described, .text = values[role::ppm], .line = line});
  if (!values[role::sync_period].empty())
    periods.push_back({.node = described, .text = values[role::sync_period], .line = line});
  nodes[described].values.override_with(values);
}

topology read_topology(const setting& file, const settings& given, std::span<const setting> excused,
                       sync_periods* periods, notes& remarks) {
  raw_graph graph(file.path().string(), given);
  graph.fields.excuse(excused);
  const std::string text = read_text(file.path());
  const std::string extension = lower_case(file.path().extension().string());
  const bool cooja = extension == ".csc" || is_cooja(text);
  check_flags_apply(given, cooja);
  const bool graphml =
      extension == ".graphml" || trim(text).starts_with("<?xml") || trim(text).starts_with("<graphml");
  const bool dot = extension == ".dot" || extension == ".gv" || is_dot(text);
  const setting* range = given.find("range");
  if (range != nullptr && !cooja && (graphml || dot))
    range->refuse("this applies to a table of positions, but {} has links of its own", graph.file);
  if (cooja)
    read_cooja(text, given, graph, remarks);
  else if (graphml)
    read_graphml(text, graph);
  else if (dot)
    read_dot(text, graph);
  else if (range != nullptr)
    read_positions(text, *range, given.find("weak-range"), graph, remarks);
  else
    read_links(text, given, graph, remarks);
  const std::vector<std::string> file_ids = adopt_names(graph);
  graph.fields.check_flags();
  const std::vector<strength> strengths = strengths_of(graph, given);
  topology result =
      in_node_order(graph, choose_arcs(graph, strengths, given, remarks), file_ids, file.text, periods);
  if (periods == nullptr)
    graph.fields.leave_unused(role::sync_period);
  graph.fields.list_unused(remarks);
  if (counts_every_delivering_link(graph, given))
    result.chosen_by.emplace_back("every link that delivers");
  for (const char* key : topology_file_keys)
    if (const setting* choice = given.find(key))
      result.chosen_by.push_back(fmt::format("{} {}", key, choice->text));
  return result;
}

} // namespace tdmacheck::network
