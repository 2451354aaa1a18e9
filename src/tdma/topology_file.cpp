#include "tdma/topology_file.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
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

} // namespace

node_id drawn_graph::node(std::string_view name) {
  const auto [entry, is_new] = ids.try_emplace(std::string(name), static_cast<node_id>(names.size()));
  if (is_new &&
      (name.empty() || std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })))
    throw input_error("{}: a node's name is empty or has a control character", file);
  if (is_new)
    names.emplace_back(name);
  if (std::ssize(names) > max_nodes)
    throw input_error("{}: there are more than the limit of {} nodes", file, with_thousands(max_nodes));
  return entry->second;
}

void drawn_graph::add(arc added) {
  if (added.from == added.to)
    throw input_error("{}{}: node {} is linked to itself", file,
                      added.line == 0 ? "" : fmt::format(":{}", added.line), names[added.from]);
  if (std::ssize(arcs) >= max_links)
    throw input_error("{}: there are more than the limit of {} links", file, with_thousands(max_links));
  arcs.push_back(std::move(added));
}

topology read_topology(const setting& file, const settings& given, notes& remarks) {
  drawn_graph graph{file.path().string()};
  read_links(parse_table(read_text(file.path()), graph.file), given, graph, remarks);
  std::vector<link> links;
  for (const drawn_graph::arc& a : graph.arcs)
    links.emplace_back(a.from, a.to);
  return in_node_order(graph, std::move(links), file.text);
}

} // namespace tdmacheck::tdma
