#include "protocols/tsch/offsets/survey.hpp"

#include "protocols/tsch/offsets/witness.hpp"

#include <cassert>

namespace tdmacheck::tsch {

survey survey_of(const configuration& config, const budget& limits) {
  constexpr std::size_t links_between_checks = 65536;
  assert(config.clocks.size() == config.graph().size());
  game played(config, limits);
  survey found;
  found.offsets.reserve(config.net->links.size());
  for (const link& ends : config.net->links) {
    if (found.offsets.size() % links_between_checks == links_between_checks - 1)
      limits.check();
    const std::optional<wide> offset = found.offsets.emplace_back(played.widest_offset(ends));
    if (found.widest() && (!offset || offset > found.widest()))
      found.worst = found.offsets.size() - 1;
  }
  return found;
}

trace violating_run(const configuration& config, const survey& known, const budget& limits) {
  assert(!known.fits(config.window()));
  const layout& net = *config.net;
  const auto depth_of = [&](std::size_t k) {
    return std::max(net.depth[net.links[k].first], net.depth[net.links[k].second]);
  };
  std::optional<std::size_t> nearest;
  for (std::size_t k = 0; k < net.links.size(); ++k)
    if (known.offsets[k] > config.window() &&
        (!nearest || depth_of(k) < depth_of(*nearest) ||
         (depth_of(k) == depth_of(*nearest) && known.offsets[k] > known.offsets[*nearest])))
      nearest = k;
  game played(config, limits);
  if (!known.widest())
    return run_of(runaway_chase(played.ideal(), net.links[known.worst]), config);
  return run_of(played.worst_chase(net.links[nearest.value()]), config);
}

} // namespace tdmacheck::tsch
