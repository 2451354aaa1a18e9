#pragma once

#include <cstdint>
#include <random>

namespace tdmacheck {

/// The standard fixes its numbers, so a seed means the same on every machine.
using generator = std::mt19937_64;

/// For one of many runs. Its draws depend on nothing but the seed and its number, whichever thread makes
/// them.
inline generator generator_for(std::uint64_t seed, std::uint64_t number) {
  constexpr unsigned half = 32;
  std::seed_seq words{seed, seed >> half, number, number >> half};
  return generator(words);
}

} // namespace tdmacheck
