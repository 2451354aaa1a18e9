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

// The dives have two turns in three while that costs a proof little, and one in nine later.
cycle_search& lasso_search::next_in_turn() {
  constexpr std::uint64_t turns_in_breadth_only = 64;
  constexpr std::uint64_t cheap_turns = 16'384;
  constexpr std::uint64_t early_round = 3;
  constexpr std::uint64_t late_round = 18;
  ++turns_;
  std::uint64_t place = turns_ % late_round;
  if (turns_ <= cheap_turns)
    place = turns_ % early_round;
  if (turns_ > turns_in_breadth_only && place < dives_.size() && !dives_[place].is_idle())
    return dives_[place];
  return wide_;
}

std::optional<lasso> lasso_search::advance(std::uint64_t turns) try {
  std::optional<lasso> found;
  for (std::uint64_t k = 0; k < turns && !found && !is_idle(); ++k)
    found = next_in_turn().advance();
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
