#pragma once

#include "protocols/gmac/slots/problem.hpp"
#include "support/budget.hpp"

#include <random>

namespace tdmacheck::gmac::lineage {

/// Draws that are the same with every standard library.
struct dice {
  std::mt19937_64 engine;

  template <class Integer>
  Integer below(Integer count) {
    return static_cast<Integer>(engine() % static_cast<std::uint64_t>(count));
  }
  /// From 0 up to, but without, 1.
  double fraction() {
    constexpr unsigned bits_beyond_a_double = 11;
    constexpr double last_place = 0x1p-53;
    return static_cast<double>(engine() >> bits_beyond_a_double) * last_place;
  }
};

/// Slots that rise along the firm links from one node of each source component, so that nearly every node
/// follows one nearer to it. If the slots suffice, all lineages of one wave then meet. Otherwise it may have
/// collisions. Empty if time runs out.
std::vector<slot> wavefront(const slot_problem& problem, dice& random, const budget& limits);

/// A wavefront whose nodes are moved out of collisions. Nothing if some remain after a while, or time runs
/// out.
std::optional<std::vector<slot>> fresh_start(const slot_problem& problem, dice& random, const budget& limits);

} // namespace tdmacheck::gmac::lineage
