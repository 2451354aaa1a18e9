#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac::sampling {

struct order {
  std::int64_t frames;
  std::uint64_t seed;
};

std::vector<option> simulation_flags();

/// Nothing without --simulate. Refuses more frames than anybody could wait for on this network.
std::optional<order> order_of(const settings& given, const topology& graph);

} // namespace tdmacheck::gmac::sampling
