#include "explore/reach/question.hpp"

#include "explore/semantics/predicates.hpp"

namespace tdmacheck::explore {

std::vector<model::formula> question::all_observed() const {
  std::vector<model::formula> all = observed;
  for (const sought& goal : goals)
    all.push_back(goal.holds);
  return all;
}

std::size_t question::goal_count() const {
  assert(static_cast<bool>(inspect) == goals.empty());
  return std::max<std::size_t>(goals.size(), 1);
}

sought::interest question::interest_in(std::size_t goal) const {
  if (inspect)
    return sought::interest::run;
  return goals[goal].wanted;
}

std::optional<conjunction> question::look_for(std::size_t goal, stepper& steps, const zone::dbm& z) const {
  if (inspect)
    return inspect(steps, z);
  return meet(z, goals[goal].holds, steps);
}

} // namespace tdmacheck::explore
