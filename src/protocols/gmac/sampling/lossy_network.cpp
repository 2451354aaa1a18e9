#include "protocols/gmac/sampling/lossy_network.hpp"

#include "support/text.hpp"

#include <cmath>

namespace tdmacheck::gmac::sampling {
namespace {

/// The power of ten that gives every crystal a thousand periods to choose from, or as many as keep the times
/// of a run within 64 bits.
duration refinement_of(const configuration& config, std::int64_t frames) {
  constexpr duration wanted_steps = 1000;
  constexpr duration least_steps = 10;
  /// For the messages that are planned past a run's end.
  constexpr std::int64_t spare_frames = 4;
  constexpr duration latest_time = INT64_MAX / 2;

  const timing& time = config.time;
  duration narrowest = wanted_steps;
  duration widest = 0;
  for (node_id node = 0; node < config.graph().size(); ++node) {
    const periods allowed = time.of(node);
    if (!allowed.is_perfect())
      narrowest = std::min(narrowest, allowed.max - allowed.min);
    widest = std::max(widest, allowed.max - allowed.min);
  }
  const wide run_ticks = wide{frames + spare_frames} * time.frame * time.k0;
  const wide largest = std::min<wide>(max_period, latest_time / run_ticks) / time.max;
  duration factor = 1;
  while (narrowest * factor < wanted_steps && 10 * wide{factor} <= largest)
    factor *= 10;
  if (largest == 0 || (widest != 0 && wide{widest} * factor < least_steps))
    throw input_error(
        "the times of a simulated run of {} pass the limit of 64 bits; a shorter frame, or fewer "
        "digits in min, max or ppm, would help",
        counted(frames, "frame"));
  return factor;
}

} // namespace

lossy_network::lossy_network(const configuration& given, std::optional<network::reception_odds> odds,
                             std::int64_t frames)
    : config{.net = given.net, .time = given.time, .clock = given.clock}, listeners(given.graph().size()) {
  const topology& graph = given.graph();
  const duration factor = refinement_of(given, frames);
  std::vector<periods> refined;
  for (node_id node = 0; node < graph.size(); ++node) {
    const periods allowed = given.time.of(node);
    refined.push_back({.min = allowed.min * factor, .max = allowed.max * factor});
    for (const node_id other : graph.listeners_of(node)) {
      const double lost = network::odds_of(graph, {.sender = node, .listener = other}, odds).lost;
      listeners[node].push_back(
          {.node = other, .misses_below = static_cast<std::uint64_t>(std::ldexp(lost, draw_bits))});
    }
  }
  set_periods(config.time, std::move(refined));
}

} // namespace tdmacheck::gmac::sampling
