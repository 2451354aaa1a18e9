#pragma once

#include "protocols/gmac/messages/forest.hpp"
#include "protocols/gmac/messages/position_map.hpp"
#include "protocols/gmac/messages/rules.hpp"
#include "support/budget.hpp"

#include <deque>

namespace tdmacheck::gmac::lineage {

/// The worst that the adversary can make of a move.
struct outlook {
  /// The span of a walk that goes back to the start of the run.
  static constexpr slot endless = INT64_MAX;

  /// The largest lead of each token, if that is the fast one.
  std::array<wide, 2> lead{};
  /// The slots of the longest walk.
  slot span = 0;
  /// If not, the lineages need never meet, and the rest means nothing.
  bool is_bounded = true;
};

/// Solves the two-token game, as far as it is asked to, and remembers what it has solved.
class game {
public:
  /// The arguments must outlive it.
  game(const topology& graph, const reception_table& table, const timing& time, const budget& limits);
  game(const configuration& config, const budget& limits)
      : game(config.graph(), config.net->receptions(), config.time, limits) {}
  game(const game&) = delete;
  game& operator=(const game&) = delete;

  [[nodiscard]] const timetable& receptions() const { return receptions_; }
  [[nodiscard]] const rules& play() const { return rules_; }
  [[nodiscard]] const timing& time() const { return time_; }
  [[nodiscard]] const budget& limits() const { return limits_; }

  /// From now on an opening has this node down, or none.
  void let_fail(std::optional<node_id> node);
  /// The move's own gain included.
  outlook outlook_of(const move& step);
  /// That of the opening for a reception.
  outlook outlook_before(reception_id about, std::int64_t losses);

  /// Counts work on one more position. Throws limit_reached at a limit of the budget, or past the allowance.
  void spend();
  [[nodiscard]] std::uint64_t positions() const { return positions_; }
  /// Allows so many positions from now on. If a limit had stopped the game, it starts afresh.
  void allow(std::uint64_t positions);

private:
  /// Leads are stored with the position's leader first.
  struct solutions {
    position_map numbers;
    std::deque<outlook> outlooks;
  };
  /// A position whose moves are being tried.
  struct open_position {
    move reached_by;
    outlook* stored;
    /// Its untried moves lie above this many on the stack.
    std::size_t moves_below;
    outlook worst{};
  };

  std::optional<outlook> known_or_opened(const move& step);
  /// For tokens on these nodes in the slot `now`, whose last messages are given.
  [[nodiscard]] outlook along_forest(std::array<node_id, 2> nodes, std::array<message, 2> last,
                                     slot now) const;
  [[nodiscard]] outlook without_faults(const position& now) const;

  const timing& time_;
  const budget& limits_;
  timetable receptions_;
  rules rules_;
  /// Only if it answers for every position in which no fault is left.
  std::optional<forest> forest_;
  /// Each is made on first use.
  std::optional<solutions> intact_;
  std::optional<solutions> with_node_down_;
  std::vector<open_position> open_;
  std::vector<move> untried_;
  std::uint64_t positions_ = 0;
  std::uint64_t most_positions_ = UINT32_MAX;
};

} // namespace tdmacheck::gmac::lineage
