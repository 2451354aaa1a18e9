// Boost.Graph 1.74 has a DOT reader, but it loses the links of `a -- subgraph { b -- c }` without a word, and
// fails on `{b c}` and on HTML labels.
#include "support/text.hpp"
#include "tdma/dot_tokens.hpp"
#include "tdma/topology_file.hpp"

#include <memory>
#include <unordered_set>

namespace tdmacheck::tdma {
namespace {

/// Those that bear on a link.
struct edge_attributes {
  std::optional<std::string> dir;
  std::optional<std::string> weight;
  std::optional<std::string> ratio;

  void set(const std::string& key, const std::string& value, drawn_graph& graph) {
    if (key == "dir")
      dir = value.substr(0, 8);
    else if (lower_case(key) == "weight")
      weight = kept_ratio(value);
    else if (graph.holds_ratios(key))
      ratio = kept_ratio(value);
  }

  [[nodiscard]] edge_attributes over(const edge_attributes& base) const {
    return {dir ? dir : base.dir, weight ? weight : base.weight, ratio ? ratio : base.ratio};
  }
};

/// The graph, a subgraph, or a list of nodes. As in Graphviz, a name opens the same subgraph again only under
/// the same parent.
struct node_group {
  node_group* parent = nullptr;
  std::vector<node_id> members{};
  std::unordered_set<node_id> known{};
  std::map<std::string, std::shared_ptr<node_group>> named{};
  edge_attributes own_defaults{};

  void add(node_id node) {
    for (node_group* g = this; g->parent != nullptr && g->known.insert(node).second; g = g->parent)
      g->members.push_back(node);
  }

  [[nodiscard]] edge_attributes defaults() const {
    return parent != nullptr ? own_defaults.over(parent->defaults()) : own_defaults;
  }
};

class dot_reader {
public:
  dot_reader(const std::string& text, drawn_graph& graph) : tokens_(text, graph.file), graph_(graph) {}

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
    std::shared_ptr<const edge_attributes> attributes;
    std::size_t line;
  };

  void body(node_group& scope, int depth) {
    if (depth > 100)
      throw input_error("{}:{}: subgraphs nest deeper than the limit of 100 levels", graph_.file,
                        tokens_.line());
    for (tokens_.expect("{"); !tokens_.accept("}"); tokens_.accept(";"))
      if (tokens_.accept("edge"))
        attributes([&](const std::string& key, const std::string& value) {
          scope.own_defaults.set(key, value, graph_);
        });
      else if (tokens_.accept("node") || tokens_.accept("graph"))
        attributes([](const std::string&, const std::string&) {});
      else
        statement(scope, depth);
  }

  template <class Receiver>
  void attributes(const Receiver& receive) {
    while (tokens_.accept("["))
      while (!tokens_.accept("]")) {
        const std::string key = tokens_.id();
        receive(key, tokens_.accept("=") ? tokens_.id() : "true");
        if (!tokens_.accept(","))
          tokens_.accept(";");
      }
  }

  void statement(node_group& scope, int depth) {
    const std::size_t line = tokens_.line();
    std::optional<std::string> first = tokens_.at_id() ? std::optional(tokens_.name()) : std::nullopt;
    if (first && tokens_.accept("=")) {
      tokens_.id();
      return;
    }
    std::vector<group> ends{first ? node_list(scope, *first) : subgraph(scope, depth)};
    while (tokens_.accept(directed_ ? "->" : "--"))
      ends.push_back(tokens_.at_id() ? node_list(scope, tokens_.name()) : subgraph(scope, depth));
    if (tokens_.at(directed_ ? "--" : "->"))
      tokens_.refuse("a graph has edges written --, and a digraph ->");
    edge_attributes own;
    std::vector<std::string> position;
    attributes([&](const std::string& key, const std::string& value) {
      if (ends.size() > 1)
        own.set(key, value, graph_);
      else if (key == "pos")
        position = split(value, ",!");
    });
    if (first && position.size() >= 2)
      graph_.place(ends[0]->members[0], position[0], position[1]);
    if (ends.size() > 1)
      join(ends, own, std::make_shared<const edge_attributes>(own.over(scope.defaults())), line);
  }

  group node_list(node_group& scope, std::string name) {
    auto list = std::make_shared<node_group>(node_group{&scope});
    for (;; name = tokens_.name()) {
      list->add(graph_.node(name, tokens_.line()));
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

  void join(std::span<const group> ends, const edge_attributes& own,
            const std::shared_ptr<const edge_attributes>& with_defaults, std::size_t line) {
    for (std::size_t k = 1; k < ends.size(); ++k) {
      if (pairs_ += std::ssize(ends[k - 1]->members) * std::ssize(ends[k]->members); pairs_ > max_links)
        throw input_error("{}:{}: the edges expand to more than the limit of {} links", graph_.file, line,
                          with_thousands(max_links));
      for (const node_id from : ends[k]->members.empty() ? std::span<node_id>() : ends[k - 1]->members)
        for (const node_id to : ends[k]->members)
          if (edge* same = strict_ ? repeated({from, to}) : nullptr)
            same->attributes = std::make_shared<const edge_attributes>(own.over(*same->attributes));
          else
            edges_.push_back({{from, to}, with_defaults, line});
    }
  }

  /// In a strict graph a second edge between two nodes only changes the first.
  edge* repeated(link ends) {
    if (!directed_ && ends.first > ends.second)
      std::swap(ends.first, ends.second);
    const auto [entry, is_new] = numbers_.try_emplace(ends, edges_.size());
    return is_new ? nullptr : &edges_[entry->second];
  }

  drawn_graph::arc arc_of(const edge& e) {
    const auto& [dir, weight, ratio] = *e.attributes;
    drawn_graph::arc made{e.ends.first,
                          e.ends.second,
                          !dir || dir->empty() ? directed_ : dir == "forward" || dir == "back",
                          {},
                          e.line};
    if (dir == "back")
      std::swap(made.from, made.to);
    if (weight)
      graph_.take_ratio(made, "weight", *weight);
    if (ratio)
      graph_.take_ratio(made, graph_.ratio_key, *ratio);
    return made;
  }

  dot_tokens tokens_;
  drawn_graph& graph_;
  bool strict_ = false;
  bool directed_ = false;
  std::int64_t pairs_ = 0;
  std::vector<edge> edges_;
  std::map<link, std::size_t> numbers_;
};

} // namespace

void read_dot(const std::string& text, drawn_graph& graph) { dot_reader(text, graph).read(); }

} // namespace tdmacheck::tdma
