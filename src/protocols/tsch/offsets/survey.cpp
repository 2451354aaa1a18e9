#include "protocols/tsch/offsets/survey.hpp"

#include "protocols/tsch/offsets/witness.hpp"

#include <cassert>

namespace tdmacheck::tsch {

std::int64_t depth_of(link ends, const layout& net) {
  return std::max(net.depth[ends.first], net.depth[ends.second]);
}

bool is_wider(std::optional<wide> offset, std::optional<wide> other) {
  return other && (!offset || *offset > *other);
}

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
    if (is_wider(offset, found.widest()))
      found.worst = found.offsets.size() - 1;
  }
  return found;
}

bool fits_window(const configuration& config, const budget& limits) {
  limits.check();
  game played(config, limits);
  return std::ranges::all_of(config.net->links,
                             [&](link ends) { return played.fits(ends, config.window()); });
}

trace violating_run(const configuration& config, const survey& known, const budget& limits) {
  assert(!known.fits(config.window()));
  const layout& net = *config.net;
  game played(config, limits);
  if (!known.widest())
    return run_of(runaway_chase(played.ideal(), net.links[known.worst]), config);
  // Among links of one depth, the widest.
  const auto remoteness = [&](std::size_t k) {
    return std::pair(depth_of(net.links[k], net), -known.offsets[k].value());
  };
  std::size_t nearest = known.worst;
  for (std::size_t k = 0; k < net.links.size(); ++k)
    if (is_wider(known.offsets[k], config.window()) && remoteness(k) < remoteness(nearest))
      nearest = k;
  return run_of(played.worst_chase(net.links[nearest]), config);
}

} // namespace tdmacheck::tsch
