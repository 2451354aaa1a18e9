#pragma once

#include <cstdint>
#include <vector>

/// Risk as its definition reads, with no code of the product.
namespace tdmacheck::test {

struct lossy_network {
  struct arc {
    std::size_t sender;
    std::size_t listener;
    double loss;
  };
  struct crystal {
    std::int64_t min;
    std::int64_t max;
  };
  std::vector<std::int64_t> tsn;
  std::vector<arc> arcs;
  std::vector<crystal> crystals;
  std::int64_t frame;
  std::int64_t k0;
};

struct plain_bracket {
  double low = 0;
  double high = 0;
};

/// For each guard from 0 to `longest_guard`, with a tail as long. It pushes probability back through hash
/// tables of (fast, slow, moves of the fast token), once for each slot, and adds the states below `pruned` to
/// the upper end. All crystals must be alike.
std::vector<plain_bracket> propagated_risk(const lossy_network& net, std::int64_t longest_guard,
                                           double pruned);

/// Draws losses for so many frames, keeps every pair's worst lead from slot to slot, and counts the bounds
/// that fail in each frame.
std::vector<int> drawn_failures(const lossy_network& net, std::int64_t guard, std::int64_t tail,
                                std::size_t frames, std::uint64_t seed);

} // namespace tdmacheck::test
