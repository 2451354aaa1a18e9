#pragma once

#include "explore/leap/affine_machine.hpp"
#include "explore/leap/tickers.hpp"

namespace tdmacheck::explore {

/// Shows that in a state nothing but ticks can happen, and no goal can come true, while some cells keep their
/// values and some clocks stay below their alarms. Its methods return false if that cannot be shown, and may
/// throw affine_machine::gives_up.
class stillness {
public:
  stillness(const edge_index& index, affine_machine& machine) : index_(index), machine_(machine) {}

  /// `ticking` are the state's tickers, and `hull` holds its zones. Both must stay.
  bool begin(const model::machine& state, std::span<const ticker* const> ticking,
             const conjunction& invariant, const zone::dbm& hull);
  bool add_goal(const model::formula& goal);

  /// The reads of the cells that must keep their values.
  [[nodiscard]] std::span<const affine_machine::access> watched() const { return machine_.accesses; }
  /// Weak upper bounds on clocks that do not tick. No valuation of the hull has reached one.
  [[nodiscard]] const conjunction& alarms() const { return alarms_; }

private:
  using edge_entry = edge_index::edge_entry;

  [[nodiscard]] const ticker* ticker_of(zone::clock_id clock) const;
  bool add_alarm(zone::clock_id clock, std::int64_t time);
  bool stays_false(const model::clock_atom& atom);
  bool stays_false(const model::formula& f, bool is_whole_goal);
  bool stays_unanswered(const edge_entry& sender);
  bool stays_disabled(const edge_entry& e);
  bool keeps_invariant(const condition& invariant);

  const edge_index& index_;
  affine_machine& machine_;
  std::span<const ticker* const> ticking_;
  const conjunction* invariant_ = nullptr;
  const zone::dbm* hull_ = nullptr;
  conjunction alarms_;
};

} // namespace tdmacheck::explore
