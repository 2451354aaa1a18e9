#pragma once

#include "protocols/gmac/runs/trace.hpp"
#include "protocols/gmac/sampling/random_run.hpp"

/// Runs of the protocol with random crystals and losses.
namespace tdmacheck::gmac::sampling {

struct outcome {
  std::int64_t frames_asked = 0;
  std::uint64_t seed = 0;
  /// No run is longer.
  std::int64_t run_frames = 0;
  tally seen{};
  /// Of the first violation, unless a limit came first. It has passed the replayer.
  std::optional<trace> violation{};
  /// The limit that ended the work early, if one did.
  std::optional<std::string> stopped_by{};
};

/// Runs for `frames` in all. A run ends at its first violation, and a fresh one starts. `odds` are for the
/// links that have no delivery ratio. Unless a limit is reached, the outcome does not depend on the threads.
outcome simulate(const configuration& config, std::optional<network::reception_odds> odds,
                 std::int64_t frames, std::uint64_t seed, const budget& limits);

} // namespace tdmacheck::gmac::sampling
