#pragma once

#include "analysis/check.hpp"
#include "analysis/grid.hpp"

namespace tdmacheck::analysis {

/// The result for one valid point.
struct sweep_row {
  point_id point = 0;
  std::int64_t nodes = 0;
  gmac::timing time{};
  /// As given; empty where min and max were.
  std::string ppm{};
  bool clique = false;
  /// Of C1, C2 and C3: the right side minus the left. A constraint holds if this is positive.
  std::array<wide, 3> slack{};
  verdict answer = verdict::unknown;
  engine used = engine::zones;
  /// With --lemmas: whether each invariant and lemma holds, where that is known.
  std::vector<std::optional<bool>> lemmas{};
  /// The invariants that break first, between spaces.
  std::string break_first{};
  /// What makes an edited model vacuous here, if anything. A results file does not keep it.
  std::string vacuous_because{};

  [[nodiscard]] bool holds(std::size_t constraint) const { return slack.at(constraint) > 0; }
};

/// The points whose number leaves the remainder `index - 1` on division by `count`, which spreads the hard
/// ones.
struct shard {
  std::int64_t index = 1;
  std::int64_t count = 1;

  /// Reads "2/8".
  static std::optional<shard> parse(std::string_view text);
  [[nodiscard]] point_id points_of(point_id total) const { return (total - index + count) / count; }
};

} // namespace tdmacheck::analysis
