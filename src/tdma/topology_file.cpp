#include "tdma/topology_file.hpp"

#include "support/cell_numbers.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace tdmacheck::tdma {
namespace {

topology in_node_order(const drawn_graph& graph, std::vector<link> links, const std::string& source) {
  std::vector<node_id> order(graph.names.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::all_of(graph.names,
                          [](const std::string& name) { return parse_integer(name).has_value(); }))
    std::ranges::stable_sort(order, {}, [&](node_id k) { return *parse_integer(graph.names[k]); });
  std::vector<node_id> place(order.size());
  std::vector<std::string> names;
  for (const node_id k : order) {
    place[k] = static_cast<node_id>(names.size());
    names.push_back(graph.names[k]);
  }
  for (auto& [a, b] : links) {
    a = place[a];
    b = place[b];
  }
  topology result(source, std::move(names), links);
  if (graph.positions.size() == order.size())
    for (const node_id k : order)
      result.positions.push_back(graph.positions.at(k));
  return result;
}

bool has_word(std::string_view key, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string> words = split(lower_case(key), " _-.([");
  return std::ranges::find_first_of(words, wanted) != words.end();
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

node_id drawn_graph::node(std::string_view spelling, std::size_t line) {
  const std::string_view name = trim(spelling);
  const auto [entry, is_new] = ids.try_emplace(std::string(name), static_cast<node_id>(names.size()));
  if (is_new) {
    check_name(name, where(line));
    names.emplace_back(name);
    spellings.emplace_back(spelling);
  }
  if (spellings[entry->second] != spelling)
    throw input_error("{}: '{}' and '{}' differ only in the spaces around them", where(line),
                      spellings[entry->second], spelling);
  if (std::ssize(names) > max_nodes)
    throw input_error("{}: there are more than the limit of {} nodes", file, with_thousands(max_nodes));
  return entry->second;
}

std::string drawn_graph::where(std::size_t line) const {
  return line == 0 ? file : fmt::format("{}:{}", file, line);
}

bool names_ratio(std::string_view key) { return has_word(key, {"pdr", "prr", "ratio", "delivery"}); }

std::string kept_ratio(std::string_view value) {
  return value.size() > 80 ? fmt::format("{:.15}...", value) : std::string(value);
}

bool drawn_graph::holds_ratios(std::string_view key) {
  if (key == ratio_key || !names_ratio(key))
    return !key.empty() && key == ratio_key;
  if (has_word(key, {"loss", "lost", "error", "drop", "noise"}))
    throw input_error(
        "{}: '{}' is a ratio, but not of deliveries; convert it, or give it a name without 'ratio'", file,
        key);
  if (!ratio_key.empty())
    throw input_error("{}: both '{}' and '{}' look like delivery ratios; remove or rename one", file,
                      ratio_key, key);
  ratio_key = key;
  return true;
}

void drawn_graph::take_ratio(arc& into, std::string_view key, std::string_view value) {
  if (!holds_ratios(key) && !(into.ratio.empty() && lower_case(key) == "weight"))
    return;
  into.ratio = kept_ratio(value);
  if (key.find('%') != std::string_view::npos && !value.ends_with('%'))
    into.ratio += '%';
}

void drawn_graph::place(node_id placed, std::string_view x, std::string_view y) {
  const auto read = [](const std::string& text, double& value) {
    return std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc() &&
           std::abs(value) < 1e100;
  };
  if (std::array<double, 2> at{}; read(with_decimal_point(x), at[0]) && read(with_decimal_point(y), at[1]))
    positions[placed] = at;
}

void drawn_graph::add(arc added) {
  if (added.from == added.to)
    throw input_error("{}: node {} is linked to itself", where(added.line), names[added.from]);
  if (std::ssize(arcs) >= max_links)
    throw input_error("{}: there are more than the limit of {} links", file, with_thousands(max_links));
  arcs.push_back(std::move(added));
}

topology read_topology(const setting& file, const settings& given, notes& remarks) {
  drawn_graph graph{file.path().string()};
  const std::string text = read_text(file.path());
  const std::string extension = lower_case(file.path().extension().string());
  const bool graphml =
      extension == ".graphml" || trim(text).starts_with("<?xml") || trim(text).starts_with("<graphml");
  const bool dot = extension == ".dot" || extension == ".gv" || is_dot(text);
  const setting* range = given.find("range");
  if (range != nullptr && (graphml || dot))
    range->refuse("this applies to a table of positions, but {} has links of its own", graph.file);
  if (graphml)
    read_graphml(text, graph);
  else if (dot)
    read_dot(text, graph);
  else if (range != nullptr)
    read_positions(parse_table(text, graph.file), *range, graph);
  else
    read_links(text, given.find("threshold") != nullptr || given.find("one-way") != nullptr, graph, remarks);
  topology result = in_node_order(graph, symmetric_links(graph, given, remarks), file.text);
  for (const char* key : {"range", "threshold", "one-way"})
    if (const setting* choice = given.find(key))
      result.chosen_by.push_back(fmt::format("{} {}", key, choice->text));
  return result;
}

} // namespace tdmacheck::tdma
