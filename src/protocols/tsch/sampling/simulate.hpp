#pragma once

#include "protocols/tsch/configuration.hpp"
#include "support/budget.hpp"
#include "support/offset_counts.hpp"

namespace tdmacheck::tsch {

/// A simulation is counted in the longest sync period of any node.
slots longest_period(const configuration& config);

/// The most periods that anybody could wait for on this network. It may be 0.
std::int64_t most_simulated_periods(const configuration& config);

struct simulation {
  /// In each, all links are sampled at one random slot.
  std::int64_t periods = 0;
  std::int64_t runs = 0;
  offset_counts offsets{};
  /// The samples outside the window.
  std::int64_t outside = 0;
  /// The widest sample by the depth of a link's deeper end.
  std::vector<duration> widest_by_depth{};
  std::optional<std::string> stopped_by{};

  void add(const simulation& more);
};

/// Typical runs: each draws a steady drift for every crystal and a phase for every node, which then corrects
/// just once a period, from a random source, with a random error, and clamped if there is a clamp. The result
/// does not depend on the number of threads.
simulation simulate(const configuration& config, std::int64_t periods, std::uint64_t seed,
                    const budget& limits);

} // namespace tdmacheck::tsch
