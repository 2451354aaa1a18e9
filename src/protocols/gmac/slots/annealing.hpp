#pragma once

#include "protocols/gmac/messages/forest.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac::lineage {

struct slot_problem {
  slot_problem(const topology& network, const timing& timing, slot slots);

  const topology& graph;
  timing time;
  slot available;
  /// The nodes within two hops of each node.
  std::vector<std::vector<node_id>> rivals;
};

/// By the lineage bounds; less is better.
struct slot_quality {
  bool split = false;
  /// How much longer a slot would have to be for any guard to fit.
  ticks ticks_short = 0;
  ticks guard = 0;
  /// A smooth stand-in for the three, which also falls when a link other than the worst improves.
  double cost = 0;
  friend auto operator<=>(const slot_quality&, const slot_quality&) = default;
};

struct assignment {
  std::vector<slot> tsn;
  slot_quality quality;
};

/// Simulated annealing over collision-free assignments. Nothing if it finds none to start from.
std::optional<assignment> anneal(const slot_problem& problem, std::uint64_t seed, std::int64_t effort,
                                 const budget& limits);

} // namespace tdmacheck::gmac::lineage
