#include "protocols/gmac/slots/ladder.hpp"

#include "protocols/gmac/slots/colouring.hpp"
#include "protocols/gmac/slots/impossibility.hpp"

#include <array>
#include <cmath>

namespace tdmacheck::gmac::lineage {

ladder ladder_for(slot_problem& problem, std::uint64_t seed, const budget& limits) {
  // The guard falls fastest with the first few slots to spare.
  constexpr std::array multiples{1.0, 1.125, 1.4, 1.8, 2.5, 4.0, 8.0};
  const slot nodes = problem.graph.size();
  dice random{std::mt19937_64(seed)};
  ladder found;

  // The answer is near the lower bound, so the steps double from there until one succeeds, and then halve.
  slot too_few = slots_needed(problem.graph) - 1;
  slot enough = nodes;
  for (slot step = 1; too_few + 1 < enough && !limits.expired(); step = std::min(2 * step, nodes)) {
    problem.available = too_few + std::min(step, (enough - too_few) / 2);
    if (std::optional<std::vector<slot>> tsn = fresh_start(problem, random, limits)) {
      enough = problem.available;
      found.first = std::move(*tsn);
    } else {
      too_few = problem.available;
    }
  }

  slot rung = 0;
  for (const double multiple : multiples) {
    rung = std::max<slot>(rung + 1, std::llround(std::ceil(multiple * static_cast<double>(enough))));
    if (rung < nodes)
      found.rungs.push_back(rung);
  }
  return found;
}

} // namespace tdmacheck::gmac::lineage
