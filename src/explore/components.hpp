#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tdmacheck::explore {

using arc = std::pair<std::uint32_t, std::uint32_t>;

/// For each node, the number of its strongly connected component.
std::vector<std::uint32_t> strong_components(std::uint32_t nodes, const std::vector<arc>& arcs);

/// For each node, whether it is one of `sources` or a path leads to it from one.
std::vector<bool> reachable_from(std::vector<std::uint32_t> sources, std::uint32_t nodes,
                                 std::vector<arc> arcs);

} // namespace tdmacheck::explore
