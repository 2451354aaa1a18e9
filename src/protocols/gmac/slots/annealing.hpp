#pragma once

#include "protocols/gmac/slots/quality.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac::lineage {

struct assignment {
  std::vector<slot> tsn;
  slot_quality quality;
};

/// Simulated annealing over collision-free assignments. Nothing if it finds none to start from. The result
/// does not depend on the threads; at a limit it is the best so far.
std::optional<assignment> anneal(const slot_problem& problem, std::uint64_t seed, std::int64_t effort,
                                 const budget& limits);

} // namespace tdmacheck::gmac::lineage
