#pragma once

#include "explore/reach/expander.hpp"

namespace tdmacheck::explore {

/// One walk over the zone graph, in one order, which can be left and taken up again.
class pass {
public:
  pass(const search_plan& plan, const zone::space& zones, agenda& goals, search_order states_by,
       bool keeps_history);

  /// Expands about `states` states, on up to `threads` threads. It stops early if the agenda has news.
  void advance(std::size_t states, unsigned threads);
  [[nodiscard]] bool is_exhausted() { return shared_.waiting.size() == 0; }
  [[nodiscard]] zone_counts counts() const;

private:
  /// How many states must wait for threads to pay, from the time that a few take on one.
  std::size_t measure_alone();

  pass_state shared_;
  std::vector<std::unique_ptr<expander>> workers_;
  budget::clock::time_point start_ = budget::clock::now();
  budget::clock::duration per_state_{};
};

} // namespace tdmacheck::explore
