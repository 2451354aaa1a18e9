#include "support/text.hpp"
#include "support/xml.hpp"
#include "tdma/topology_file.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace tdmacheck::tdma {

// Boost.Graph's own reader drops the nodes' ids, which are their names.
void read_graphml(const std::string& text, drawn_graph& graph) {
  const auto line_at = [&](std::ptrdiff_t offset) {
    return 1 + std::count(text.begin(), text.begin() + std::min(offset, std::ssize(text)), '\n');
  };
  if (const auto reference = find_void_reference(text))
    throw input_error("{}:{}: a character reference stands for no character", graph.file,
                      line_at(static_cast<std::ptrdiff_t>(*reference)));
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_string(text.c_str()); !parsed)
    throw input_error("{}:{}: this is not well-formed XML: {}", graph.file, line_at(parsed.offset),
                      parsed.description());
  const pugi::xml_node root = document.child("graphml");
  const pugi::xml_node top = root.child("graph");
  if (!top || top.next_sibling("graph"))
    throw input_error("{}: expected GraphML with exactly one <graph>", graph.file);
  if (top.find_node([](pugi::xml_node n) {
        return n.name() == std::string_view("graph") || n.name() == std::string_view("hyperedge");
      }))
    throw input_error("{}: nested graphs and hyperedges are not supported", graph.file);

  std::map<std::string, std::string> key_names;
  std::map<std::string, std::map<std::string, std::string>> defaults;
  for (const pugi::xml_node key : root.children("key")) {
    const std::string& name = key_names[key.attribute("id").value()] =
        lower_case(key.attribute("attr.name").value());
    const std::string_view domain = key.attribute("for").as_string("all");
    if (!key.child("default"))
      continue;
    if ((domain == "node" || domain == "all") && (name == "x" || name == "y"))
      defaults["node"][name] = trim(key.child_value("default")).substr(0, 80);
    if ((domain == "edge" || domain == "all") && (name == "weight" || graph.holds_ratios(name)))
      defaults["edge"][name] = kept_ratio(trim(key.child_value("default")));
  }
  const auto data_of = [&](pugi::xml_node element) {
    std::map<std::string, std::string> values = defaults[element.name()];
    for (const pugi::xml_node data : element.children("data"))
      values[key_names[data.attribute("key").value()]] = trim(data.child_value());
    return values;
  };

  for (const pugi::xml_node element : top.children()) {
    if (element.name() == std::string_view("node")) {
      auto values = data_of(element);
      graph.place(graph.node(element.attribute("id").value()), values["x"], values["y"]);
    } else if (element.name() == std::string_view("edge")) {
      const bool directed =
          element.attribute("directed")
              .as_bool(top.attribute("edgedefault").value() == std::string_view("directed"));
      const node_id from = graph.node(element.attribute("source").value());
      drawn_graph::arc added{from, graph.node(element.attribute("target").value()), directed};
      for (const auto& [key, value] : data_of(element))
        graph.take_ratio(added, key, value);
      graph.add(std::move(added));
    }
  }
}

} // namespace tdmacheck::tdma
