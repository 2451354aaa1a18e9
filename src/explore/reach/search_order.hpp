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

  /// Ranks by the edges that the processes have yet to take to the locations that `goals` name (the graph
  /// distance of Edelkamp, Leue and Lluch-Lafuente). Nothing if they name none.
  static std::optional<search_order> towards(const model::network& net,
                                             std::span<const model::formula> goals);

  std::uint32_t rank_of(const model::machine& state);

private:
  struct ranked_process {
    model::cell_id at;
    std::vector<std::uint32_t> ranks;
  };

  std::vector<ranked_process> processes_;
  order chosen_;
  std::uint32_t arrivals_ = 0;
};

} // namespace tdmacheck::explore
