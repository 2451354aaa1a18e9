#pragma once

#include "network/topology.hpp"

namespace tdmacheck::drawing {

using place = std::array<double, 2>;

/// The nodes' real positions; without those, places whose distances are close to the hop counts.
std::vector<place> places_of(const network::topology& graph);

} // namespace tdmacheck::drawing
