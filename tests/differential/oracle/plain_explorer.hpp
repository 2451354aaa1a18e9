#pragma once

#include "differential/oracle/plain_semantics.hpp"

#include <map>

namespace tdmacheck::test::plain {

/// Which clock values the explorer tells apart.
struct precision {
  /// Whole units of time decide closed networks. Otherwise there is a state for each region, which decides
  /// all.
  bool whole_units = false;
  /// For each clock, the largest constant that matters.
  std::vector<int> ceilings{};
  /// The same for the difference of the first two clocks, if that is ever tested.
  std::optional<int> difference{};
};

/// A network's whole state graph, without zones.
class explorer {
public:
  explorer(const network& net, precision exact, std::size_t most_states);

  /// The graph has at most `most_states` states. If not, it answers nothing.
  [[nodiscard]] bool is_complete() const { return complete_; }
  [[nodiscard]] const constructs& seen() const { return rules_.seen(); }
  bool satisfies(const question& asked);
  /// Of an integer, state by state in breadth-first order.
  std::vector<int> values_of(const expression& quantity);
  /// Of the first clock, over the states that meet `where`: twice the value, or an odd number between two.
  std::set<int> doubled_clock_values(const expression& where);
  /// The cheapest way to a state that meets `where`, if there is one. A delay is one step to a later state.
  std::optional<int> least_cost(const expression& where, int of_a_move, int of_a_delay);

private:
  struct arc {
    std::size_t target;
    std::set<std::size_t> movers;
  };
  struct node {
    state at;
    std::vector<arc> moves{};
    /// The next region, or this one if time passes in it for ever.
    std::optional<std::size_t> later{};
  };
  /// A run that goes on for ever, or as long as it can, with `stay` true all the way.
  struct persistence {
    std::vector<std::size_t> starts{};
    expression stay = truth(true);
    /// Holds again and again, or at the end.
    expression accept = truth(true);
    bool may_deadlock = false;
    bool may_idle = false;
    bool fair = false;
  };

  [[nodiscard]] int doubled(int ticks) const;
  [[nodiscard]] std::vector<int> region_of(const state& s) const;
  std::size_t add(const state& s);
  [[nodiscard]] state next_moment(state s) const;
  std::optional<std::size_t> after_delay(std::size_t k);
  [[nodiscard]] bool is_deadlocked(std::size_t k) const;
  bool holds(std::size_t k, const expression& predicate);
  std::vector<std::size_t> states_with(const expression& predicate);
  [[nodiscard]] expression some_process_at(int location) const;
  bool matches_never_claim();
  bool persists(const persistence& run);

  const network& net_;
  precision exact_;
  int ticks_per_unit_ = 1;
  semantics rules_;
  std::vector<node> nodes_;
  std::map<std::vector<int>, std::size_t> ids_;
  bool complete_ = false;
};

} // namespace tdmacheck::test::plain
