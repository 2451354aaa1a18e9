#pragma once

#include "protocols/gmac/sampling/loss_log.hpp"
#include "protocols/gmac/sampling/lossy_network.hpp"
#include "support/budget.hpp"
#include "support/offset_counts.hpp"
#include "support/seeds.hpp"

namespace tdmacheck::gmac::sampling {

/// What runs have seen, added up.
struct tally {
  /// With those in which a run ended by a violation.
  std::int64_t frames = 0;
  std::int64_t runs = 0;
  std::int64_t violations = 0;
  /// Of the receptions, each of which has an offset.
  std::int64_t lost = 0;
  /// How many ticks a listener was ahead of the sender as a message began.
  offset_counts offsets{};

  void add(const tally& more);
};

struct run_end {
  /// The period that was drawn for each node.
  std::vector<duration> crystals;
  /// The link on which the invariant broke, if it did.
  std::optional<arc> violated;
};

/// Draws crystals, and runs the protocol from its start for `frames`, or up to its first violation. When it
/// throws limit_reached, `seen` has the frames that were completed.
run_end run_at_random(const lossy_network& network, std::int64_t frames, generator& random, tally& seen,
                      const budget& limits, loss_log* log = nullptr);

} // namespace tdmacheck::gmac::sampling
