#include "explore/digraph.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>
#include <cassert>
#include <stdexcept>

namespace tdmacheck::explore {
namespace {

/// Each node's arcs keep the order in which they were given, which makes the traversals repeatable.
template <class ArcData>
using graph_with = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, ArcData,
                                                      boost::no_property, std::uint32_t, std::size_t>;
using graph = graph_with<boost::no_property>;
/// Each arc carries its place in the caller's list.
using numbered_graph = graph_with<std::size_t>;

constexpr std::size_t no_arc = SIZE_MAX;

graph graph_of(std::uint32_t nodes, const std::vector<arc>& arcs) {
  assert(std::ranges::all_of(arcs, [&](arc a) { return a.first < nodes && a.second < nodes; }));
  return {boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), nodes};
}

template <class Graph, class Visitor>
void visit_breadth_first(const Graph& g, const std::vector<std::uint32_t>& sources, const Visitor& visitor) {
  std::vector colours(num_vertices(g), boost::white_color);
  boost::queue<std::uint32_t> waiting;
  boost::breadth_first_visit(g, sources.begin(), sources.end(), waiting, visitor, colours.data());
}

struct path_recorder : boost::default_bfs_visitor {
  void examine_edge(numbered_graph::edge_descriptor e, const numbered_graph& g) const {
    if (*first_wanted == no_arc && (*wanted)(g[e]))
      *first_wanted = g[e];
  }
  void tree_edge(numbered_graph::edge_descriptor e, const numbered_graph& g) const {
    (*reached_by)[target(e, g)] = g[e];
  }

  const arc_test* wanted;
  std::size_t* first_wanted;
  std::vector<std::size_t>* reached_by;
};

struct postorder_recorder : boost::default_dfs_visitor {
  void finish_vertex(std::uint32_t node, const graph&) const { finished->push_back(node); }

  std::vector<std::uint32_t>* finished;
};

} // namespace

std::vector<std::uint32_t> strong_components(std::uint32_t nodes, const std::vector<arc>& arcs) {
  const graph g = graph_of(nodes, arcs);
  std::vector<std::uint32_t> component(nodes);
  boost::strong_components(g,
                           boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, g)));
  return component;
}

std::vector<bool> reachable_from(const std::vector<std::uint32_t>& sources, std::uint32_t nodes,
                                 const std::vector<arc>& arcs) {
  std::vector<bool> reached;
  for (const std::uint32_t distance : distances_from(sources, nodes, arcs))
    reached.push_back(distance != nodes);
  return reached;
}

std::vector<std::uint32_t> distances_from(const std::vector<std::uint32_t>& sources, std::uint32_t nodes,
                                          const std::vector<arc>& arcs) {
  std::vector<std::uint32_t> distances(nodes, nodes);
  // A source that is listed many times would have its arcs read as often.
  std::vector<std::uint32_t> distinct;
  for (const std::uint32_t source : sources)
    if (std::exchange(distances[source], 0) != 0)
      distinct.push_back(source);
  visit_breadth_first(
      graph_of(nodes, arcs), distinct,
      boost::make_bfs_visitor(boost::record_distances(distances.data(), boost::on_tree_edge())));
  return distances;
}

std::vector<std::size_t> shortest_path(const std::vector<std::uint32_t>& sources, std::uint32_t nodes,
                                       const std::vector<arc>& arcs, const arc_test& allowed,
                                       const arc_test& wanted) {
  std::vector<arc> usable;
  std::vector<std::size_t> numbers;
  for (std::size_t k = 0; k < arcs.size(); ++k) {
    if (allowed(k)) {
      usable.push_back(arcs[k]);
      numbers.push_back(k);
    }
  }
  const numbered_graph g(boost::edges_are_unsorted_multi_pass, usable.begin(), usable.end(), numbers.begin(),
                         nodes);
  std::size_t last = no_arc;
  std::vector<std::size_t> reached_by(nodes, no_arc);
  visit_breadth_first(g, sources,
                      path_recorder{.wanted = &wanted, .first_wanted = &last, .reached_by = &reached_by});
  if (last == no_arc)
    throw std::logic_error("no path leads to a wanted arc");

  std::vector<std::size_t> path;
  for (std::size_t k = last; k != no_arc; k = reached_by[arcs[k].first])
    path.push_back(k);
  std::ranges::reverse(path);
  return path;
}

std::vector<std::uint32_t> postorder_from(std::uint32_t root, std::uint32_t nodes,
                                          const std::vector<arc>& arcs) {
  assert(root < nodes);
  std::vector<std::uint32_t> finished;
  std::vector colours(nodes, boost::white_color);
  boost::depth_first_visit(graph_of(nodes, arcs), root, postorder_recorder{.finished = &finished},
                           colours.data());
  return finished;
}

} // namespace tdmacheck::explore
