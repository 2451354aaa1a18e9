#pragma once

#include "explore/leap/course_cache.hpp"
#include "explore/leap/stillness.hpp"
#include "explore/semantics/stepper.hpp"

namespace tdmacheck::explore {

/// Replaces a state's successors by the states in which its quiet time ends.
///
/// While only quiet ticks happen, and those of different tickers touch no cell that the other changes, their
/// order does not matter: a state is a count of ticks for each ticker, and its zone is known in closed form.
/// That time ends at an exit, when a ticker's first other tick falls due or a clock reaches an alarm. Every
/// run that does anything else, or comes to a goal, first passes an exit, and with at least one tick behind
/// it. So what can be reached stays the same.
class leaper {
public:
  /// `landing` is used up by the visit, during which the stepper is in its discrete state.
  using visitor = std::function<void(std::span<const tick_series> leap, zone::dbm& landing)>;

  /// `tickers` must outlive it.
  leaper(const edge_index& index, std::span<const ticker> tickers, const zone::space& zones);

  /// Whether to leap from these zones of the stepper's state, whose moves are listed and where no goal holds.
  bool plan(stepper& steps, std::span<const zone::dbm> zones, std::span<const model::formula* const> goals);
  /// Carries the plan out.
  void for_each_landing(stepper& steps, std::span<const zone::dbm> zones, const visitor& visit);

private:
  struct runner {
    const course* ahead;
    /// How many quiet ticks it may take, or course::never.
    std::int64_t horizon;
  };

  bool find_ticking(const model::machine& state);
  [[nodiscard]] bool offers_other_move(const stepper& steps) const;
  bool find_courses(const model::machine& state);
  bool is_still(stepper& steps, std::span<const model::formula* const> goals);
  void stop_before_marked_changes(runner& writer) const;
  void stop_before_watched_changes();
  void stop_before_shared_changes();
  /// Also false if an exit can be reached without a tick.
  bool is_worth_leaping();
  /// Counts through the ticks of the tickers from `next` on, but for the one that is `done`.
  void land(std::size_t next, std::size_t done, stepper& steps, const visitor& visit);

  const edge_index& index_;
  std::span<const ticker> tickers_;
  /// One for each of them.
  std::vector<course_cache> caches_;
  affine_machine machine_;
  stillness rest_;
  /// The ticks that may yet be evaluated. Leaps earn them, so that planning in vain costs a bounded share.
  std::int64_t credit_;

  // The plan. The first three have an element for each ticker of the state.
  std::vector<const ticker*> ticking_;
  std::vector<runner> runners_;
  std::vector<tick_series> leap_;
  conjunction invariant_;
  zone::dbm hull_;
  /// A set of cells that is emptied at no cost: those whose entry is the current mark.
  std::vector<std::uint64_t> marks_;
  std::uint64_t mark_ = 0;

  /// The zone before each ticker has had its ticks, and after the last; then one more, from which all exits
  /// start.
  std::vector<leap_zone> stages_;
  zone::dbm landing_;
};

} // namespace tdmacheck::explore
