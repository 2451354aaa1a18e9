#pragma once

#include "model/goal.hpp"
#include "model/regions.hpp"

namespace tdmacheck::test {

/// A network's whole state graph, without zones: in whole units of time, which decides closed networks, or
/// with one state for each region, which decides all.
class plain_explorer {
public:
  plain_explorer(const model::network& net, const model::formula& watched, bool whole_units);

  bool reaches(const model::formula& f);
  bool persists(const model::persistence& rules);
  /// Over the states that meet `where`: twice the value, or an odd number between two values.
  std::optional<std::int64_t> doubled_extreme(const model::formula& where, std::size_t clock, bool supremum);

private:
  using state = model::simulator::state;
  struct node {
    state at;
    std::vector<std::pair<std::uint32_t, model::simulator::transition>> moves{};
    std::optional<std::uint32_t> later{};
  };

  std::uint32_t add(state s);
  std::optional<state> next_moment(const state& s);
  bool holds(std::uint32_t k, const model::formula& f);
  [[nodiscard]] bool is_deadlocked(std::uint32_t k) const;
  bool has_cycle(const std::vector<bool>& inside, const model::persistence& rules);

  const model::network& net_;
  std::int64_t scale_;
  model::simulator simulator_;
  std::optional<model::regions> regions_;
  std::vector<node> nodes_;
  std::map<std::vector<std::int64_t>, std::uint32_t> ids_;
};

} // namespace tdmacheck::test
