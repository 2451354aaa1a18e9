#pragma once

#include "tdma/topology.hpp"

namespace tdmacheck::report::html {

using point = std::array<double, 2>;

/// The nodes' real positions; without those, places whose distances are close to the hop counts.
std::vector<point> places_of(const tdma::topology& graph);

} // namespace tdmacheck::report::html
