// Boost.Graph 1.74 has a DOT reader, but it loses the links of `a -- subgraph { b -- c }` without a word, and
// fails on `{b c}` and on HTML labels.
#include "network/readers/dot_tokens.hpp"
#include "network/readers/readers.hpp"
#include "support/text.hpp"

#include <memory>
#include <unordered_set>

namespace tdmacheck::network {
namespace {

/// Those of a node or an edge, or the defaults for either.
struct attribute_set {
  role_values values;
  std::optional<std::string> dir;
  std::optional<bool> has_head;
  /// Tells the edges between two nodes apart. It is never inherited.
  std::string key;

  [[nodiscard]] attribute_set over(attribute_set base) const {
    base.values.override_with(values);
    if (dir)
      base.dir = dir;
    if (has_head)
      base.has_head = has_head;
    return base;
  }
};

/// The graph, a subgraph, or a list of nodes. As in Graphviz, a name opens the same subgraph again only under
/// the same parent.
struct node_group {
  node_group* parent = nullptr;
  std::vector<node_id> members{};
  std::unordered_set<node_id> known{};
  std::map<std::string, std::shared_ptr<node_group>> named{};
  std::map<subject, attribute_set> own_defaults{};

  void add(node_id node) {
    for (node_group* g = this; g->parent != nullptr && g->known.insert(node).second; g = g->parent)
      g->members.push_back(node);
  }

  [[nodiscard]] attribute_set defaults(subject of) {
    if (parent == nullptr)
      return own_defaults[of];
    return own_defaults[of].over(parent->defaults(of));
  }
};

class dot_reader {
public:
  dot_reader(const std::string& text, raw_graph& graph) : tokens_(text, graph.file), graph_(graph) {}

  void read() {
    strict_ = tokens_.accept("strict");
    directed_ = tokens_.accept("digraph");
    if (!directed_)
      tokens_.expect("graph");
    if (tokens_.at_id())
      tokens_.id();
    node_group root;
    body(root, 1);
    if (!tokens_.at_end())
      tokens_.refuse("something follows the graph");
    for (const edge& e : edges_)
      graph_.add(arc_of(e));
  }

private:
  using group = std::shared_ptr<node_group>;

  struct edge {
    link ends;
    std::size_t key;
    std::shared_ptr<const attribute_set> attributes;
    std::size_t line;
  };

  void body(node_group& scope, int depth) {
    if (depth > 100)
      throw input_error("{}:{}: subgraphs nest deeper than the limit of 100 levels", graph_.file,
                        tokens_.line());
    for (tokens_.expect("{"); !tokens_.accept("}"); tokens_.accept(";"))
      if (tokens_.accept("edge"))
        read_attributes(subject::arc, scope.own_defaults[subject::arc]);
      else if (tokens_.accept("node"))
        read_attributes(subject::node, scope.own_defaults[subject::node]);
      else if (tokens_.accept("graph"))
        read_attributes(subject::graph, scope.own_defaults[subject::graph]);
      else
        statement(scope, depth);
  }

  void set(subject of, attribute_set& into, const std::string& name, const std::string& value) {
    constexpr std::size_t longest_direction = 8;
    if (of == subject::arc && name == "dir")
      into.dir = value.substr(0, longest_direction);
    else if (of == subject::arc && name == "arrowhead")
      into.has_head = value != "none";
    else if (of == subject::arc && name == "key")
      into.key = value;
    else
      graph_.fields.take(into.values, graph_.fields.attribute(of, name), value, tokens_.line());
  }

  void read_attributes(subject of, attribute_set& into) {
    while (tokens_.accept("["))
      while (!tokens_.accept("]")) {
        const std::string name = tokens_.id();
        set(of, into, name, tokens_.accept("=") ? tokens_.id() : "true");
        if (!tokens_.accept(","))
          tokens_.accept(";");
      }
  }

  void statement(node_group& scope, int depth) {
    const std::size_t line = tokens_.line();
    std::optional<std::string> first = tokens_.at_id() ? std::optional(tokens_.name()) : std::nullopt;
    if (first && tokens_.accept("=")) {
      set(subject::graph, scope.own_defaults[subject::graph], *first, tokens_.id());
      return;
    }
    std::vector<group> ends{first ? node_list(scope, *first) : subgraph(scope, depth)};
    while (tokens_.accept(directed_ ? "->" : "--"))
      ends.push_back(tokens_.at_id() ? node_list(scope, tokens_.name()) : subgraph(scope, depth));
    if (tokens_.at(directed_ ? "--" : "->"))
      tokens_.refuse("a graph has edges written --, and a digraph ->");
    attribute_set own;
    read_attributes(ends.size() > 1 ? subject::arc : subject::node, own);
    if (ends.size() > 1)
      join(ends, own, scope.defaults(subject::arc), line);
    else if (first)
      for (const node_id k : ends[0]->members)
        graph_.describe(k, own.values, line);
  }

  group node_list(node_group& scope, std::string name) {
    auto list = std::make_shared<node_group>(node_group{&scope});
    for (;; name = tokens_.name()) {
      const std::size_t known = graph_.nodes.size();
      list->add(graph_.node(name, tokens_.line()));
      if (graph_.nodes.size() > known)
        graph_.nodes.back().values = scope.defaults(subject::node).values;
      while (tokens_.accept(":"))
        tokens_.id();
      if (!tokens_.accept(","))
        return list;
    }
  }

  group subgraph(node_group& scope, int depth) {
    auto opened = std::make_shared<node_group>(node_group{&scope});
    if (tokens_.accept("subgraph")) {
      if (tokens_.at_id())
        opened = scope.named.try_emplace(tokens_.id(), opened).first->second;
    } else if (!tokens_.at("{")) {
      tokens_.id(); // Says what is there instead.
    }
    body(*opened, depth + 1);
    return opened;
  }

  void join(std::span<const group> ends, const attribute_set& own, attribute_set defaults, std::size_t line) {
    defaults.key.clear();
    const auto with_defaults = std::make_shared<const attribute_set>(own.over(std::move(defaults)));
    const std::size_t key = keys_.try_emplace(own.key, keys_.size()).first->second;
    for (std::size_t k = 1; k < ends.size(); ++k) {
      if (pairs_ += std::ssize(ends[k - 1]->members) * std::ssize(ends[k]->members); pairs_ > max_links)
        throw input_error("{}:{}: the edges expand to more than the limit of {} links", graph_.file, line,
                          with_thousands(max_links));
      if (ends[k]->members.empty())
        continue;
      for (const node_id from : ends[k - 1]->members)
        for (const node_id to : ends[k]->members)
          if (edge* same = repeated({from, to}, key))
            same->attributes = std::make_shared<const attribute_set>(own.over(*same->attributes));
          else
            edges_.push_back({.ends = {from, to}, .key = key, .attributes = with_defaults, .line = line});
    }
  }

  /// A second edge between two nodes only changes the first, if the graph is strict or both have one key.
  edge* repeated(link ends, std::size_t key) {
    if (!strict_ && key == no_key)
      return nullptr;
    if (!directed_ && ends.first > ends.second)
      std::swap(ends.first, ends.second);
    const auto [entry, is_new] = numbers_.try_emplace({ends, strict_ ? no_key : key}, edges_.size());
    if (is_new)
      return nullptr;
    if (key != no_key && key != edges_[entry->second].key)
      tokens_.refuse("a strict graph has one edge between two nodes, but this has another key");
    return &edges_[entry->second];
  }

  /// An edge is one-way if it is drawn with one arrow.
  [[nodiscard]] raw_graph::arc arc_of(const edge& e) const {
    std::string dir = e.attributes->dir.value_or("");
    if (dir.empty() && directed_)
      dir = "forward";
    const bool forward = dir == "forward" && e.attributes->has_head.value_or(true);
    raw_graph::arc made{.from = e.ends.first,
                        .to = e.ends.second,
                        .directed = forward || dir == "back",
                        .values = e.attributes->values,
                        .line = e.line};
    if (dir == "back")
      std::swap(made.from, made.to);
    return made;
  }

  static constexpr std::size_t no_key = 0;

  dot_tokens tokens_;
  raw_graph& graph_;
  bool strict_ = false;
  bool directed_ = false;
  std::int64_t pairs_ = 0;
  std::vector<edge> edges_;
  std::map<std::string, std::size_t> keys_{{"", no_key}};
  std::map<std::pair<link, std::size_t>, std::size_t> numbers_;
};

} // namespace

void read_dot(const std::string& text, raw_graph& graph) { dot_reader(text, graph).read(); }

} // namespace tdmacheck::network
