#include "explore/liveness/lasso_search.hpp"

namespace tdmacheck::explore {

lasso_search::lasso_search(const cycle_question& asked)
    : asked_(asked), wide_(asked_, cycle_search::order::breadth, asked.options.subsume),
      dives_{cycle_search(asked_, cycle_search::order::first_edge, asked.options.subsume),
             cycle_search(asked_, cycle_search::order::last_edge, asked.options.subsume)} {}

void lasso_search::add_roots(const model::machine& state, const zone::dbm& z) try {
  wide_.add_roots(state, z);
  for (cycle_search& dive : dives_)
    if (dive.is_idle())
      dive.add_roots(state, z);
} catch (const model::fault& failure) {
  throw stray_fault{failure.what()};
}

std::optional<lasso> lasso_search::advance(std::uint64_t turns) try {
  constexpr std::uint64_t turns_in_breadth_only = 64;
  constexpr std::uint64_t turns_per_dive = 8;
  std::optional<lasso> found;
  for (std::uint64_t k = 0; k < turns && !found && !wide_.is_idle(); ++k) {
    ++turns_;
    cycle_search& dive = dives_[turns_ / turns_per_dive % dives_.size()];
    if (turns_ > turns_in_breadth_only && turns_ % turns_per_dive == 0 && !dive.is_idle())
      found = dive.advance();
    else
      found = wide_.advance();
  }
  return found;
} catch (const model::fault& failure) {
  throw stray_fault{failure.what()};
}

std::optional<lasso> lasso_search::finish() try {
  if (std::optional<lasso> found = advance(UINT64_MAX))
    return found;
  return wide_.conclude();
} catch (const model::fault& failure) {
  throw stray_fault{failure.what()};
}

} // namespace tdmacheck::explore
