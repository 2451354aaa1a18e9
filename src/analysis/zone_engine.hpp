#pragma once

#include "analysis/check.hpp"

namespace tdmacheck::analysis {

inline constexpr std::string_view gmac_invariant =
    "A[] forall (i : int[0, N - 1]) forall (j : int[0, N - 1]) link[i][j] && Radio(i).SENDING imply csn[i] "
    "== csn[j]";

/// The model's link matrix and the zones' matrices grow with the square of this.
inline constexpr gmac::node_id max_zone_nodes = 1000;

/// The values of the model's constants for a configuration.
model::constants constants_of(const gmac::configuration& config);
model::constants constants_without_links(const gmac::configuration& config);

/// Decides a configuration on the zone graph of the model.
check_result check_on_zones(const gmac::configuration& config, const protocol_model& protocol,
                            const explore::search_options& options, const budget& limits);

} // namespace tdmacheck::analysis
