#include "network/readers/nearby.hpp"

#include <algorithm>
#include <cassert>
#include <map>

namespace tdmacheck::network {

// Only points in touching cubes of the range's size can be that near.
void for_each_pair_within(std::span<const exact_point> points, const exact_length& range,
                          const std::function<void(node_id, node_id, const exact_length&)>& visit) {
  assert(range > 0);
  const exact_length squared = range * range;
  const bool flat = std::ranges::all_of(points, [](const exact_point& p) { return p[2] == 0; });
  std::map<exact_point, std::vector<node_id>> cubes;
  for (node_id i = 0; i < points.size(); ++i) {
    const exact_point& p = points[i];
    const exact_point home{p[0] / range, p[1] / range, p[2] / range};
    for (int k = 0; k < 27; ++k) {
      if (flat && k / 9 != 1)
        continue;
      const auto cube = cubes.find({home[0] + k % 3 - 1, home[1] + k / 3 % 3 - 1, home[2] + k / 9 - 1});
      if (cube == cubes.end())
        continue;
      for (const node_id j : cube->second) {
        const exact_point d{p[0] - points[j][0], p[1] - points[j][1], p[2] - points[j][2]};
        const exact_length apart = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (apart <= squared)
          visit(j, i, apart);
      }
    }
    cubes[home].push_back(i);
  }
}

} // namespace tdmacheck::network
