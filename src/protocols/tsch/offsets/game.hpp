#pragma once

#include "protocols/tsch/offsets/ideals.hpp"
#include "protocols/tsch/offsets/regret.hpp"
#include "support/budget.hpp"

#include <boost/container_hash/hash.hpp>
#include <tsl/robin_map.h>

#include <deque>

/// The two-token game of TSCH, which docs/tsch-method.md explains. A token stands on each end of a link and
/// walks back in time along the corrections that set its node's clock, until the two meet.
namespace tdmacheck::tsch {

/// A token's time on one node, which ends in a move to a source.
struct stay {
  node_id node;
  /// In all, clamped corrections included.
  slots length;
  /// Each comes after a whole period.
  std::int64_t clamped = 0;
};

/// The ways of both tokens, from the link back to the node where they meet.
struct chase {
  std::vector<stay> leader;
  std::vector<stay> follower;
  node_id meeting;
};

/// Solves the game as far as it is asked to, and remembers what it has solved.
class game {
public:
  /// The arguments must outlive it. Its methods throw limit_reached at a limit of the budget.
  game(const configuration& config, const budget& limits);

  /// The exact worst case, or nothing if the offset has no bound.
  std::optional<wide> widest_offset(link ends);
  /// Whether that is at most `window`, which is seldom as hard to tell.
  bool fits(link ends, duration window);
  /// Reaches the worst case. The offset must have a bound.
  chase worst_chase(link ends);

  [[nodiscard]] const ideals& ideal() const { return ideal_; }

private:
  /// Each token has just arrived on its node.
  struct position {
    node_id leader;
    node_id follower;
  };
  /// One token's move to a source.
  struct move {
    position next;
    /// What that source is worse than the ideal one.
    wide cost;
  };
  /// The part of a regret that is asked for: from this lead on, and where it is below the cap. Elsewhere an
  /// answer may be too high, or missing.
  struct scope {
    slots least_lead;
    wide cap;
  };
  struct solution {
    scope exact;
    regret shortfall;
  };
  struct solved_position {
    scope asked;
    regret shortfall;
    /// The moves that were tried have missed no regret below this, whatever cap was asked for.
    wide complete_below;
  };
  struct open_position {
    position at;
    solved_position so_far;
    /// The cheapest comes last.
    std::vector<move> untried;
  };
  struct outcome {
    position start;
    wide offset;
    wide shortfall;
  };

  /// The offset if the tokens never collided.
  [[nodiscard]] wide ideal_of(position start) const;
  [[nodiscard]] bool runs_away(link ends) const;
  outcome best_start(link ends);
  [[nodiscard]] bool leader_moves(position now) const;
  [[nodiscard]] std::vector<move> moves_from(position now) const;
  [[nodiscard]] slots least_lead_after(position now, slots lead) const;
  /// At least what is asked for, and with a higher cap if that holds too.
  [[nodiscard]] std::optional<solution> known(position now, scope asked) const;
  [[nodiscard]] regret regret_before(position now, const move& step, regret after, slots least_lead) const;
  [[nodiscard]] open_position opened(position now, scope asked) const;
  void close(open_position finished);
  regret solve(position start, scope asked);
  [[nodiscard]] stay stay_for(position now, slots lead, const regret& after, wide wanted) const;

  ideals ideal_;
  const budget& limits_;
  bool is_tree_;
  /// By leader and follower, where its solution is.
  tsl::robin_pg_map<link, std::size_t, boost::hash<link>> numbers_;
  std::deque<solved_position> solved_;
  std::uint64_t steps_ = 0;
};

} // namespace tdmacheck::tsch
