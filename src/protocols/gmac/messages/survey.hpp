#pragma once

#include "protocols/gmac/messages/bounds.hpp"

#include <cmath>

namespace tdmacheck::gmac::lineage {

/// A slip that the bounds do not rule out.
struct doubt {
  reception_id about;
  slip kind;
  std::optional<node_id> failed{};
  /// By how much time the worst walk avoids it, so zero or less.
  wide margin = 0;
  slot span = 0;
};

struct guard_range {
  ticks smallest;
  ticks largest;

  [[nodiscard]] bool empty() const { return smallest > largest; }
};

/// By how many ticks the worst case of one direction of a link avoids each slip.
struct link_margins {
  reception_id id = 0;
  node_id sender = 0;
  node_id listener = 0;
  /// If not, its lineages need never meet, and only its tail has a margin.
  bool meets = true;
  double late = HUGE_VAL;
  double early = HUGE_VAL;
  double tail = HUGE_VAL;
  /// Infinite if no message can be lost on it.
  double lost_tail = HUGE_VAL;
  /// The node whose failure gives the least margin, if one does.
  std::optional<node_id> failed{};

  /// Of the margins that depend on the lineages.
  [[nodiscard]] double least() const { return std::min({late, early, lost_tail}); }
};

/// Tightest of all are those whose lineages need never meet.
bool is_tighter(const link_margins& a, const link_margins& b);

/// What the bounds say of a whole configuration.
struct survey {
  static constexpr std::size_t most_tightest = 5;

  /// Those without a failure first, and then by failed node.
  std::vector<doubt> doubts{};
  /// For each failed node, or none, the first link whose lineages need never meet. Its kind means nothing.
  std::vector<doubt> splits{};
  /// The guards that the bounds prove safe with the rest of the timing.
  guard_range guards{};
  /// The most frames that one walk touches; nothing if there is no such number.
  std::optional<std::int64_t> longest_walk_frames = 1;
  /// Those that were asked for.
  std::vector<link_margins> links{};
};

enum class detail : std::uint8_t {
  verdict,
  /// The margins of the tightest links, and of all that split. Only a cheap survey leaves the others out.
  tightest,
  margins,
};

/// Without faults or mixed crystals it takes about linear time.
bool is_cheap_to_survey(const configuration& config);

survey survey_of(const configuration& config, detail wanted, const budget& limits);

/// It stops at the first bound that does not hold, and gives nothing at a limit of the game.
std::optional<bool> bounds_hold_with(game& played, fault_limits faults);
/// With the configuration's own faults. False at a limit.
bool bounds_hold(const configuration& config, const budget& limits);

/// Whether the bounds hold with one fault in place of the configuration's; nothing where that would take more
/// than `most_positions`.
struct survival {
  std::optional<bool> one_loss{};
  std::optional<bool> one_failure{};
};
survival survival_of(const configuration& config, std::uint64_t most_positions, const budget& limits);

} // namespace tdmacheck::gmac::lineage
