#pragma once

#include "network/reception_odds.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac::sampling {

/// What all random runs of one configuration share.
struct lossy_network {
  struct listener {
    node_id node;
    /// It misses a message if a draw of `draw_bits` bits is below this.
    std::uint64_t misses_below;
  };
  static constexpr int draw_bits = 63;

  /// `odds` are for the links that have no delivery ratio. No run may be longer than `frames`.
  lossy_network(const configuration& given, std::optional<network::reception_odds> odds, std::int64_t frames);

  /// Its unit of time is so fine that whole periods lie between each clock's min and max.
  configuration config;
  /// Of each sender.
  std::vector<std::vector<listener>> listeners;
};

} // namespace tdmacheck::gmac::sampling
