#pragma once

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

#include <map>
#include <set>
#include <vector>

namespace tdmacheck::proof {

/// Which things use which others directly.
template <class Key>
using uses = std::map<Key, std::set<Key>>;

/// `roots`, and all that they use, however indirectly.
template <class Key>
std::set<Key> closure_of(const std::set<Key>& roots, const uses<Key>& direct) {
  boost::adjacency_list<> graph;
  const std::size_t above_roots = boost::add_vertex(graph);
  std::map<Key, std::size_t> vertices;
  const auto vertex_of = [&](const Key& key) {
    if (!vertices.contains(key))
      vertices[key] = boost::add_vertex(graph);
    return vertices[key];
  };
  for (const Key& root : roots)
    boost::add_edge(above_roots, vertex_of(root), graph);
  for (const auto& [user, used] : direct)
    for (const Key& each : used)
      boost::add_edge(vertex_of(user), vertex_of(each), graph);

  std::vector<boost::default_color_type> colours(boost::num_vertices(graph));
  boost::breadth_first_search(graph, above_roots, boost::color_map(colours.data()));
  std::set<Key> reached;
  for (const auto& [key, vertex] : vertices)
    if (colours[vertex] != boost::white_color)
      reached.insert(key);
  return reached;
}

} // namespace tdmacheck::proof
