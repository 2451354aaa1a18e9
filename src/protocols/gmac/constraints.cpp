#include "protocols/gmac/constraints.hpp"

#include <algorithm>

namespace tdmacheck::gmac {

inequality tail_constraint(const timing& time) {
  return {wide{time.k0 - time.guard - time.tail} * time.max, wide{time.k0 - time.guard - 1} * time.min};
}

clique_constraints constraints_of(const configuration& config) {
  const auto& [frame, active, k0, g, t, min, max, mixed] = config.time;
  std::vector<slot> used = config.net->tsn;
  std::ranges::sort(used);
  slot longest = used.front() + frame - used.back();
  for (std::size_t k = 1; k < used.size(); ++k)
    longest = std::max(longest, used[k] - used[k - 1]);
  const wide m = longest;
  return {longest,
          {{{m * k0 * max, ((m + 1) * k0 - g - 2) * min},
            {(m * k0 - g) * max, (m * k0 - 1) * min},
            tail_constraint(config.time)}}};
}

} // namespace tdmacheck::gmac
