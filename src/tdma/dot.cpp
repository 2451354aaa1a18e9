#include "support/text.hpp"
#include "tdma/topology_file.hpp"

#include <boost/graph/graphviz.hpp>

namespace tdmacheck::tdma {
namespace {

/// Boost.Graph's parser sorts the nodes, knows only ASCII names and recurses on braces without a limit. One
/// pass over the tokens beforehand makes up for all three.
struct prepared_dot {
  prepared_dot(std::string_view rest, const std::string& file) {
    int braces = 0;
    bool in_attributes = false;
    for (std::string_view previous; !rest.empty();) {
      const std::string_view token = rest.substr(0, token_length(rest));
      rest.remove_prefix(token.size());
      if (token.starts_with("//") || token.starts_with("/*") || token.starts_with('#') ||
          trim(token).empty()) {
        text += ' ';
        continue;
      }
      braces += token == "{" ? 1 : token == "}" ? -1 : 0;
      if (braces > 100)
        throw input_error("{}: subgraphs nest deeper than the limit of 100 levels", file);
      in_attributes = token == "[" || (in_attributes && token != "]");
      directed |= braces == 0 && lower_case(token) == "digraph";
      const bool foreign =
          is_word(token[0]) && std::ranges::any_of(token, [](char letter) { return letter < 0; });
      text += foreign ? '"' + std::string(token) + '"' : std::string(token);
      if (braces > 0 && !in_attributes && previous != "=" && previous != ":" && previous != "subgraph")
        words.push_back(token.starts_with('"') ? token.substr(1, token.size() - 2) : token);
      previous = token;
    }
  }

  static bool is_word(char letter) {
    return letter < 0 || std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  }

  static std::size_t token_length(std::string_view rest) {
    if (rest.starts_with("//") || rest.starts_with('#'))
      return rest.find('\n');
    if (rest.starts_with("/*"))
      return std::min(rest.find("*/", 2), rest.size()) + 2;
    std::size_t end = 1;
    if (rest.starts_with('"')) {
      while (end < rest.size() && rest[end] != '"')
        end += rest[end] == '\\' ? 2U : 1U;
      return end + 1;
    }
    for (int open = rest.starts_with('<') ? 1 : 0; open > 0 && end < rest.size(); ++end)
      open += rest[end] == '<' ? 1 : rest[end] == '>' ? -1 : 0;
    while (is_word(rest[0]) && end < rest.size() && is_word(rest[end]))
      ++end;
    return end;
  }

  std::string text;
  /// Whatever may be a node's name, in order.
  std::vector<std::string_view> words;
  bool directed = false;
};

/// Receives what Boost.Graph parses. Its ready-made receiver must know every attribute beforehand.
struct parsed_dot final : boost::detail::graph::mutate_graph {
  using properties = std::map<std::string, std::string>;
  using edge_id = boost::detail::graph::edge_t;
  struct edge {
    std::string source;
    std::string target;
    properties attributes;
  };

  explicit parsed_dot(bool digraph) : directed(digraph) {}
  [[nodiscard]] bool is_directed() const override { return directed; }
  void do_add_vertex(const std::string& node) override { nodes[node]; }
  void do_add_edge(const edge_id& id, const std::string& source, const std::string& target) override {
    edges[id] = {source, target, {}};
  }
  void set_node_property(const std::string& key, const std::string& node, const std::string& value) override {
    nodes[node][key] = value;
  }
  void set_edge_property(const std::string& key, const edge_id& id, const std::string& value) override {
    edges[id].attributes[key] = value;
  }
  void set_graph_property(const std::string& /*key*/, const std::string& /*value*/) override {}
  void finish_building_graph() override {}

  bool directed;
  std::map<std::string, properties> nodes;
  std::map<edge_id, edge> edges;
};

} // namespace

void read_dot(const std::string& text, drawn_graph& graph) {
  const prepared_dot prepared(text, graph.file);
  parsed_dot parsed(prepared.directed);
  try {
    boost::detail::graph::read_graphviz_new(prepared.text, &parsed);
  } catch (const std::exception& error) {
    throw input_error("{}: this is not valid DOT: {}", graph.file, error.what());
  }
  for (const std::string_view word : prepared.words)
    if (parsed.nodes.contains(std::string(word)))
      graph.node(word);
  for (auto& [name, attributes] : parsed.nodes) {
    const node_id node = graph.node(name);
    if (const std::vector<std::string> at = split(attributes["pos"], ",!"); at.size() >= 2)
      graph.place(node, at[0], at[1]);
  }
  for (auto& [id, edge] : parsed.edges) {
    const std::string direction = edge.attributes["dir"];
    drawn_graph::arc added{graph.node(edge.source), graph.node(edge.target),
                           direction.empty() ? prepared.directed
                                             : direction == "forward" || direction == "back"};
    if (direction == "back")
      std::swap(added.from, added.to);
    for (const auto& [key, value] : edge.attributes)
      graph.take_ratio(added, key, value);
    graph.add(std::move(added));
  }
}

} // namespace tdmacheck::tdma
