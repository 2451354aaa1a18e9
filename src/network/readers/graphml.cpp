#include "network/readers/readers.hpp"
#include "network/readers/xml_text.hpp"
#include "support/text.hpp"

namespace tdmacheck::network {
namespace {

/// One of yEd's elements, whatever the prefix of its namespace.
pugi::xml_node find_graphic(pugi::xml_node within, std::string_view wanted) {
  return within.find_node([&](pugi::xml_node element) {
    const std::string_view name = element.name();
    return name.ends_with(wanted) && name.substr(name.find(':') + 1) == wanted;
  });
}

class graphml_reader {
public:
  graphml_reader(pugi::xml_node root, raw_graph& graph) : graph_(graph) {
    for (const pugi::xml_node key : root.children("key"))
      declare(key);
    const pugi::xml_node top = root.child("graph");
    values_of(root, subject::graph);
    values_of(top, subject::graph);
    const bool directed = top.attribute("edgedefault").value() == std::string_view("directed");
    for (const pugi::xml_node element : top.children())
      if (element.name() == std::string_view("node"))
        read_node(element);
      else if (element.name() == std::string_view("edge"))
        read_edge(element, element.attribute("directed").as_bool(directed));
  }

private:
  /// Several keys may have one name, as networkx gives each type its own.
  void declare(pugi::xml_node key) {
    const char* id = key.attribute("id").value();
    const std::string name = key.attribute("attr.name").as_string(id);
    if (key_names_.try_emplace(id, name).first->second != name)
      throw input_error("{}: the key '{}' is declared with two names", graph_.file, id);
    const std::string_view domain = key.attribute("for").as_string("all");
    const std::string_view fallback = key.child_value("default");
    if (trim(fallback).empty())
      return;
    // A default for all is meant for the links if it has a role there.
    const bool of_links = graph_.fields.role_of(subject::arc, name) >= role::ratio;
    subject of = subject::graph;
    if (domain == "edge" || (domain == "all" && of_links))
      of = subject::arc;
    else if (domain == "node" || domain == "all")
      of = subject::node;
    take(defaults_[of], of, name, fallback);
  }

  void take(role_values& into, subject of, std::string_view name, std::string_view value) {
    const field& from = graph_.fields.attribute(of, name);
    const std::string_view before = into[from.meaning];
    graph_.fields.take(into, from, value, 0);
    if (!before.empty() && before != into[from.meaning])
      throw input_error("{}: {} is given twice, as '{:.40}' and as '{:.40}'", graph_.file, from.description(),
                        before, value);
  }

  role_values values_of(pugi::xml_node element, subject of) {
    role_values own;
    for (const pugi::xml_node data : element.children("data"))
      if (const std::string_view value = data.child_value(); !trim(value).empty()) {
        const char* key = data.attribute("key").value();
        take(own, of, key_names_.try_emplace(key, key).first->second, value);
      }
    for (const pugi::xml_attribute extra : element.attributes())
      if (const std::string_view name = extra.name(); of != subject::graph && !is_structural(name))
        take(own, of, name, extra.value());
    role_values all = defaults_[of];
    all.override_with(own);
    return all;
  }

  static bool is_structural(std::string_view name) {
    return name == "id" || name == "directed" || name.starts_with("source") || name.starts_with("target") ||
           name.starts_with("parse.");
  }

  void read_node(pugi::xml_node element) {
    role_values drawn;
    if (const pugi::xml_node label = find_graphic(element, "NodeLabel"))
      take(drawn, subject::node, "NodeLabel", label.child_value());
    if (const pugi::xml_node geometry = find_graphic(element, "Geometry"))
      for (const char* axis : {"x", "y"})
        take(drawn, subject::node, axis, geometry.attribute(axis).value());
    drawn.override_with(values_of(element, subject::node));
    const node_id node = graph_.node(element.attribute("id").value());
    graph_.describe(node, drawn);
  }

  void read_edge(pugi::xml_node element, bool directed) {
    raw_graph::arc added{.from = graph_.node(element.attribute("source").value()),
                         .to = graph_.node(element.attribute("target").value()),
                         .directed = directed,
                         .values = values_of(element, subject::arc)};
    if (const pugi::xml_node label = find_graphic(element, "EdgeLabel"))
      take(added.values, subject::arc, "EdgeLabel", label.child_value());
    // yEd calls every graph directed, so only its arrows say what was drawn.
    if (const pugi::xml_node arrows = find_graphic(element, "Arrows"); arrows && directed) {
      const bool at_source = arrows.attribute("source").as_string("none") != std::string_view("none");
      const bool at_target = arrows.attribute("target").as_string("none") != std::string_view("none");
      added.directed = at_source != at_target;
      if (at_source)
        std::swap(added.from, added.to);
    }
    graph_.add(std::move(added));
  }

  raw_graph& graph_;
  std::unordered_map<std::string, std::string> key_names_;
  std::map<subject, role_values> defaults_;
};

} // namespace

// Boost.Graph's own reader drops the nodes' ids, which are their names.
void read_graphml(const std::string& text, raw_graph& graph) {
  const pugi::xml_document document = parse_xml(text, graph.file);
  const pugi::xml_node root = document.child("graphml");
  const pugi::xml_node top = root.child("graph");
  if (!top || top.next_sibling("graph"))
    throw input_error("{}: expected GraphML with exactly one <graph>", graph.file);
  if (top.find_node([](pugi::xml_node n) {
        return n.name() == std::string_view("graph") || n.name() == std::string_view("hyperedge");
      }))
    throw input_error("{}: nested graphs and hyperedges are not supported", graph.file);
  const graphml_reader reader(root, graph);
}

} // namespace tdmacheck::network
