#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace tdmacheck::explore {

using arc = std::pair<std::uint32_t, std::uint32_t>;

/// For each node, the number of its strongly connected component.
std::vector<std::uint32_t> strong_components(std::uint32_t nodes, const std::vector<arc>& arcs);

} // namespace tdmacheck::explore
