#pragma once

#include "network/topology.hpp"

namespace tdmacheck::network {

/// What becomes of one message on one arc. Each is rounded once from the exact decimal, since 1 - heard would
/// lose the digits of a small loss.
struct reception_odds {
  double lost;
  double heard;
  friend bool operator==(reception_odds, reception_odds) = default;
};

/// --loss, as 0.01, 1e-3 or 1%.
reception_odds odds_of_loss(const setting& loss);

bool has_delivery_ratios(const topology& graph);

/// By the arc's delivery ratio, or else `otherwise`. Refuses an arc that has neither, a weak one that has no
/// ratio, and one that is listed with different ratios.
reception_odds odds_of(const topology& graph, arc wanted, std::optional<reception_odds> otherwise);

/// Lets `resolve_topology` read a file with delivery ratios without --threshold. A link then counts unless
/// its ratio is 0.
void count_every_delivering_link(settings& given);

} // namespace tdmacheck::network
