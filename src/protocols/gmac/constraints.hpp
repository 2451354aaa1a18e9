#pragma once

#include "protocol/constraint_set.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

/// The published constraints C1, C2 and C3, as the shipped proof assumes them. They speak of cliques only,
/// and each is of the form left < right.
const protocol::constraint_set& clique_constraints();
std::vector<std::string> clique_constraint_names();

/// M: the largest cyclic distance from one used slot to the next.
slot longest_gap(const configuration& config);

/// Those of the shipped model, and M. With mixed crystals, min and max are the extremes of all nodes.
/// `config` must outlive the result.
protocol::constant_values constants_of(const configuration& config);

} // namespace tdmacheck::gmac
