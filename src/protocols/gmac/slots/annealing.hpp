#pragma once

#include "protocols/gmac/slots/quality.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac::lineage {

struct assignment {
  std::vector<slot> tsn;
  slot_quality quality;
};

struct search_plan {
  std::uint64_t seed = 1;
  /// Its length, as a multiple of the usual one.
  double effort = 1;
  /// A collision-free assignment to go on from, beside fresh ones. It may be empty.
  std::vector<slot> known{};
};

/// Simulated annealing over collision-free assignments. Nothing if it finds none to start from. The result
/// does not depend on the threads; at a limit it is the best so far.
std::optional<assignment> anneal(const slot_problem& problem, const search_plan& plan, const budget& limits);

} // namespace tdmacheck::gmac::lineage
