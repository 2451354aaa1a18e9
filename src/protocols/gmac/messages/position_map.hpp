#pragma once

#include <tsl/robin_map.h>

#include <cstdint>

namespace tdmacheck::gmac::lineage {

/// The map takes the low bits of a hash, which in a position's key hardly vary.
struct key_hash {
  std::size_t operator()(std::uint64_t key) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    constexpr unsigned half = 32;
    key = (key ^ (key >> half)) * golden_ratio;
    return key ^ (key >> half);
  }
};

/// A number for each position's key.
using position_map = tsl::robin_map<std::uint64_t, std::uint32_t, key_hash>;

} // namespace tdmacheck::gmac::lineage
