#pragma once

#include "support/settings.hpp"

#include <cstdint>
#include <random>

namespace tdmacheck {

/// The standard fixes its numbers, so a seed means the same on every machine.
using generator = std::mt19937_64;

/// That of --seed, or 1.
inline std::uint64_t seed_of(const settings& given) {
  if (const setting* seed = given.find("seed"))
    return static_cast<std::uint64_t>(seed->integer(0, INT64_MAX));
  return 1;
}

/// For one of many runs. Its draws depend on nothing but the seed and its number, whichever thread makes
/// them.
inline generator generator_for(std::uint64_t seed, std::uint64_t number) {
  constexpr unsigned half = 32;
  std::seed_seq words{seed, seed >> half, number, number >> half};
  return generator(words);
}

} // namespace tdmacheck
