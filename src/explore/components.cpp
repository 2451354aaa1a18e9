#include "explore/components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>

namespace tdmacheck::explore {

std::vector<std::uint32_t> strong_components(std::uint32_t nodes, const std::vector<arc>& arcs) {
  using graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, std::uint32_t, std::size_t>;
  const graph g(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), nodes);
  std::vector<std::uint32_t> component(nodes);
  boost::strong_components(g,
                           boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, g)));
  return component;
}

std::vector<bool> reachable_from(std::vector<std::uint32_t> sources, std::uint32_t nodes,
                                 std::vector<arc> arcs) {
  std::ranges::sort(arcs);
  std::vector<bool> reached(nodes);
  while (!sources.empty()) {
    const std::uint32_t node = sources.back();
    sources.pop_back();
    for (auto a = std::ranges::lower_bound(arcs, arc{node, 0});
         !reached[node] && a != arcs.end() && a->first == node; ++a)
      sources.push_back(a->second);
    reached[node] = true;
  }
  return reached;
}

} // namespace tdmacheck::explore
