#include "protocols/tsch/story/depths.hpp"

#include <numeric>

namespace tdmacheck::tsch {

std::vector<level> levels_of(const configuration& config, const survey& known) {
  const layout& net = *config.net;
  std::vector<level> levels(static_cast<std::size_t>(std::ranges::max(net.depth)));
  const auto at = [&](std::int64_t depth) -> level& { return levels[static_cast<std::size_t>(depth - 1)]; };
  for (const std::int64_t depth : net.depth)
    if (depth > 0) {
      at(depth).depth = depth;
      ++at(depth).nodes;
    }
  for (std::size_t k = 0; k < net.links.size(); ++k) {
    level& own = at(depth_of(net.links[k], net));
    ++own.links;
    if (is_wider(known.offsets[k], config.window()))
      ++own.failing_links;
    if (is_wider(known.offsets[k], own.widest))
      own.widest = known.offsets[k];
  }
  return levels;
}

std::vector<std::size_t> tightest_links(const survey& known, std::size_t most) {
  std::vector<std::size_t> places(known.offsets.size());
  std::iota(places.begin(), places.end(), 0);
  most = std::min(most, places.size());
  std::ranges::partial_sort(places, places.begin() + static_cast<std::ptrdiff_t>(most),
                            [&](std::size_t a, std::size_t b) {
                              if (known.offsets[a] == known.offsets[b])
                                return a < b;
                              return is_wider(known.offsets[a], known.offsets[b]);
                            });
  places.resize(most);
  return places;
}

wide one_hop_offset(const configuration& config) {
  wide widest = 0;
  for (node_id node = 0; node < config.graph().size(); ++node) {
    const timekeeping own = config.clocks[node];
    for (const node_id source : config.net->sources[node])
      widest = std::max(widest, wide{own.period} * (own.drift + config.clocks[source].drift));
  }
  return widest + config.sync_error;
}

} // namespace tdmacheck::tsch
