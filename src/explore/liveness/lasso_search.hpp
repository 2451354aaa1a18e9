#pragma once

#include "explore/liveness/cycles.hpp"

#include <array>

namespace tdmacheck::explore {

/// A fault met while looking for cycles, where no path to it is kept.
struct stray_fault {
  std::string what;
};

/// Searches that take turns. Breadth first finds short lassos, and wastes the least on zones that are covered
/// later, so it gives the proof. Two dives, with a share of the work, close cycles in a graph that is
/// too wide for it; they start at opposite ends, since one may starve the process that matters. A fault in
/// any is thrown as a stray_fault.
class lasso_search {
public:
  explicit lasso_search(const cycle_question& asked);

  [[nodiscard]] const cycle_question& asked() const { return asked_; }

  void add_roots(const model::machine& state, const zone::dbm& z);
  [[nodiscard]] bool is_idle() const { return wide_.is_idle(); }
  /// Takes up to so many turns.
  std::optional<lasso> advance(std::uint64_t turns);
  /// Decides whether a run begins in one of the roots.
  std::optional<lasso> finish();

private:
  cycle_search& next_in_turn();

  cycle_question asked_;
  cycle_search wide_;
  std::array<cycle_search, 2> dives_;
  std::uint64_t turns_ = 0;
};

} // namespace tdmacheck::explore
