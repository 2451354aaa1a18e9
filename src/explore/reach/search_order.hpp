#pragma once

#include "explore/outcome.hpp"

namespace tdmacheck::explore {

/// Ranks the states that wait; the lowest rank goes first, and within a rank the state found earliest.
///
/// Work is wasted when a zone is expanded before a larger one reaches its state. So a state should wait for
/// those that lead to it, and a zone that comes late should catch up with its rivals instead of trailing them
/// (Herbreteau and Tran, "Improving search order for reachability testing in timed automata"). The automata's
/// own topological order tells what leads where, unless a process loops in one location while its variables
/// count on; then the order of discovery tells it better.
class search_order {
public:
  search_order(const model::network& net, order chosen);

  /// Puts first the states whose last move did something rare (after Lipovetzky and Geffner's search by
  /// novelty), and those whose processes are few edges from the locations that `goals` name.
  static search_order guided(const model::network& net, std::span<const model::formula> goals);

  /// The machine's log holds the writes of the move that led to the state.
  std::uint32_t rank_of(const model::machine& state);

private:
  struct ranked_process {
    model::cell_id at;
    std::vector<std::uint32_t> ranks;
  };

  /// How often the rarest of the move's writes was seen before.
  std::uint32_t familiarity_of(const model::machine& state);

  std::vector<ranked_process> processes_;
  /// By a hash of a cell and its new value. Empty unless the order is guided.
  std::vector<std::uint16_t> times_seen_;
  order chosen_;
  std::uint32_t arrivals_ = 0;
};

} // namespace tdmacheck::explore
