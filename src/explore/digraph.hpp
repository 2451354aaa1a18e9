#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

// The graph algorithms that the searches need, over lists of arcs. Only their source file includes
// Boost.Graph, which is slow to compile.
namespace tdmacheck::explore {

/// From the first node to the second.
using arc = std::pair<std::uint32_t, std::uint32_t>;
/// Takes an arc's place in its list.
using arc_test = std::function<bool(std::size_t)>;

/// For each node, the number of its strongly connected component.
std::vector<std::uint32_t> strong_components(std::uint32_t nodes, const std::vector<arc>& arcs);

/// For each node, whether it is one of `sources` or a path leads to it from one.
std::vector<bool> reachable_from(const std::vector<std::uint32_t>& sources, std::uint32_t nodes,
                                 const std::vector<arc>& arcs);

/// For each node, the fewest arcs from one of `sources`; `nodes` if there is no path.
std::vector<std::uint32_t> distances_from(const std::vector<std::uint32_t>& sources, std::uint32_t nodes,
                                          const std::vector<arc>& arcs);

/// The fewest allowed arcs from one of `sources` up to and with a wanted arc. There must be such a path.
std::vector<std::size_t> shortest_path(const std::vector<std::uint32_t>& sources, std::uint32_t nodes,
                                       const std::vector<arc>& arcs, const arc_test& allowed,
                                       const arc_test& wanted);

/// The nodes that `root` leads to, in the order in which a depth-first search leaves them.
std::vector<std::uint32_t> postorder_from(std::uint32_t root, std::uint32_t nodes,
                                          const std::vector<arc>& arcs);

} // namespace tdmacheck::explore
