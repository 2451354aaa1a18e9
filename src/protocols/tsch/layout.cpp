#include "protocols/tsch/layout.hpp"

#include "support/text.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include <cassert>

namespace tdmacheck::tsch {
namespace {

using source_lists = std::vector<std::vector<node_id>>;

/// Tarjan's algorithm numbers a component after all that it leads to, so without a cycle its numbers put the
/// sources first.
std::vector<node_id> sources_first(const topology& graph, const source_lists& sources) {
  std::vector<link> arcs;
  for (node_id node = 0; node < graph.size(); ++node)
    for (const node_id source : sources[node]) {
      if (source == node)
        throw input_error("node {} is its own time source", graph.names[node]);
      arcs.emplace_back(node, source);
    }
  const boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                           boost::no_property, node_id>
      follows(boost::edges_are_sorted, arcs.begin(), arcs.end(), graph.size());
  std::vector<node_id> component(graph.size());
  boost::strong_components(
      follows, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, follows)));
  for (const auto& [node, source] : arcs) {
    if (component[node] != component[source])
      continue;
    std::vector<node_id> cycle;
    for (node_id each = 0; each < graph.size(); ++each)
      if (component[each] == component[node])
        cycle.push_back(each);
    throw input_error(
        "the time sources form a cycle among the nodes {}, which can then follow each other and "
        "never the root",
        enumerate(graph.names_of(cycle)));
  }
  std::vector<node_id> order(graph.size());
  for (node_id node = 0; node < graph.size(); ++node)
    order[component[node]] = node;
  return order;
}

node_id only_root(const topology& graph, const source_lists& sources) {
  std::vector<node_id> roots;
  for (node_id node = 0; node < graph.size(); ++node)
    if (sources[node].empty())
      roots.push_back(node);
  assert(!roots.empty()); // There is no cycle.
  if (roots.size() > 1)
    throw input_error(
        "the nodes {} have no time source; only the one root may have none, and every other node "
        "needs a way to it",
        enumerate(graph.names_of(roots)));
  return roots.front();
}

template <class Item>
void sort_without_repeats(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace

layout::layout(topology nodes, source_lists possible_sources, checked_links which)
    : graph(std::move(nodes)), sources(std::move(possible_sources)), depth(graph.size()), checked(which) {
  assert(sources.size() == graph.size());
  for (std::vector<node_id>& each : sources)
    sort_without_repeats(each);
  order = sources_first(graph, sources);
  root = only_root(graph, sources);
  for (const node_id node : order) {
    for (const node_id source : sources[node]) {
      depth[node] = std::max(depth[node], depth[source] + 1);
      links.emplace_back(std::minmax(node, source));
    }
    if (checked == checked_links::all)
      for (const node_id neighbour : graph.neighbours[node])
        if (node < neighbour)
          links.emplace_back(node, neighbour);
  }
  sort_without_repeats(links);
}

} // namespace tdmacheck::tsch
