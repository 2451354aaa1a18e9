#pragma once

#include "explore/reach/pass.hpp"

namespace tdmacheck::explore {

/// Looks for the open goals, and gives what it finds one at a time.
///
/// The order that finishes a graph soonest can leave a goal waiting that is a few steps away, or one that any
/// long run comes to. So scouts get a small share of the work: breadth first, depth first, and
/// guided.
class exploration {
public:
  /// Only one that keeps a history gives runs, and only one that does not uses threads.
  exploration(const search_plan& plan, const zone::space& zones, const std::vector<bool>& is_open,
              bool keeps_history);

  /// It must not be called again once the search has ended, or no goal is awaited any more.
  finding next();
  /// The zones that the main pass has stored, and those that all have visited.
  [[nodiscard]] zone_counts counts() const;

private:
  void send_scouts();
  /// Lets the scouts catch up with their share. False if one has seen the whole graph.
  bool let_scouts_work();

  const search_plan& plan_;
  zone::space space_;
  bool keeps_history_;
  agenda goals_;
  pass main_;
  std::deque<pass> scouts_;
};

} // namespace tdmacheck::explore
