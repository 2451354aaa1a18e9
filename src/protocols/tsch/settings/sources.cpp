#include "network/flags.hpp"
#include "network/node_finder.hpp"
#include "network/readers/per_node_table.hpp"
#include "protocols/tsch/settings/deployment.hpp"
#include "protocols/tsch/settings/source_table.hpp"
#include "support/text.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

namespace tdmacheck::tsch {
namespace {

using source_lists = std::vector<std::vector<node_id>>;

node_id node_named(const setting& name, const topology& graph) {
  const std::optional<node_id> node = network::node_finder(graph.names).find(name.text);
  if (!node)
    name.refuse("{} has no such node; it has {}", graph.source, enumerate(graph.names));
  return *node;
}

/// A node can follow only a neighbour that it is sure to hear.
source_lists nearer_neighbours(const topology& graph, node_id root) {
  std::vector<link> arcs;
  for (node_id sender = 0; sender < graph.size(); ++sender)
    for (const node_id listener : graph.listeners_of(sender))
      if (!graph.is_weak({.sender = sender, .listener = listener}))
        arcs.emplace_back(sender, listener);
  const boost::compressed_sparse_row_graph<> heard(boost::edges_are_sorted, arcs.begin(), arcs.end(),
                                                   graph.size());
  std::vector<std::size_t> hops(graph.size());
  std::vector<boost::default_color_type> colours(graph.size());
  boost::breadth_first_search(
      heard, root,
      boost::visitor(boost::make_bfs_visitor(boost::record_distances(hops.data(), boost::on_tree_edge())))
          .color_map(colours.data()));
  std::vector<node_id> cut_off;
  for (node_id node = 0; node < graph.size(); ++node)
    if (node != root && hops[node] == 0)
      cut_off.push_back(node);
  if (!cut_off.empty())
    throw input_error("{}: there is no way to the root {} from {}: {}; look for a link that is missing, weak "
                      "or one-way, or a --range or --threshold that leaves it out",
                      graph.description(), graph.names[root], counted(std::ssize(cut_off), "node"),
                      enumerate(graph.names_of(cut_off)));
  source_lists sources(graph.size());
  for (const auto& [sender, listener] : arcs)
    if (hops[sender] < hops[listener])
      sources[listener].push_back(sender);
  return sources;
}

topology nodes_of(const source_table& listed, const settings& given, network::sync_periods& periods,
                  notes& remarks) {
  if (given.find("topology") != nullptr || given.find("nodes") != nullptr) {
    topology graph = network::resolve_topology(given, listed.own_flags(given), &periods, remarks);
    network::check_connected(graph, given);
    return graph;
  }
  for (const char* key : network::topology_file_keys)
    if (const setting* extra = given.find(key))
      extra->refuse("this applies to a topology file, and --topology is not given");
  topology graph = listed.as_topology();
  if (const setting* file = given.find("per-node")) {
    network::per_node_table(*file, given).apply_to(graph, &periods, remarks);
    graph.chosen_by.push_back("per-node " + file->text);
  }
  return graph;
}

} // namespace

layout::checked_links checked_links_of(const settings& given) {
  if (const setting* links = given.find("links"); links != nullptr && links->choice({"all", "sources"}) == 1)
    return layout::checked_links::sources;
  return layout::checked_links::all;
}

std::shared_ptr<const layout> resolve_layout(const settings& given, notes& remarks) {
  const layout::checked_links checked = checked_links_of(given);
  const setting* root = given.find("root");
  const setting* file = given.find("sources");
  if (root == nullptr && file == nullptr)
    throw input_error("the time sources are missing: give --root with the coordinator's name, or --sources");
  network::sync_periods periods;
  const auto finished = [&](topology graph, source_lists sources) {
    auto net = std::make_shared<layout>(std::move(graph), std::move(sources), checked);
    net->own_periods = std::move(periods);
    return net;
  };
  if (file == nullptr) {
    topology graph = network::resolve_topology(given, {}, &periods, remarks);
    source_lists sources = nearer_neighbours(graph, node_named(*root, graph));
    return finished(std::move(graph), std::move(sources));
  }
  const source_table listed(*file, given);
  topology graph = nodes_of(listed, given, periods, remarks);
  source_lists sources = listed.apply_to(graph, periods, remarks);
  if (graph.source != file->text)
    graph.chosen_by.push_back("sources " + file->text);
  auto net = finished(std::move(graph), std::move(sources));
  if (root != nullptr && node_named(*root, net->graph) != net->root)
    root->refuse("the root of {} is node {}", file->text, net->graph.names[net->root]);
  return net;
}

} // namespace tdmacheck::tsch
