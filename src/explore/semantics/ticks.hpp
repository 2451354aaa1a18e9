#pragma once

#include "explore/semantics/conjunction.hpp"
#include "model/run.hpp"

// What many ticks do to the clocks, whatever their order.
namespace tdmacheck::explore {

/// A clock that is reset by a tick, at least `min` and at most `max` after the one before.
struct period {
  zone::clock_id clock;
  std::int64_t min;
  std::int64_t max;
  friend bool operator==(const period&, const period&) = default;
};

/// Whether the guard asks of the clocks just what a tick with this period does.
bool awaits(std::span<const zone::constraint> guard, const period& every);

/// The ticks of one clock during a leap.
struct tick_series {
  model::process_id owner;
  period every;
  std::int64_t count;
  /// Who takes part in each. Only a path has them.
  std::vector<std::vector<model::participant>> transitions{};
};

/// The valuations at the end of a leap, in a matrix with two more clocks: the time since the leap began, and
/// one to calculate with.
class leap_zone {
public:
  explicit leap_zone(std::size_t clocks);

  /// Any time after a valuation of `start`, with no tick so far.
  void begin_in(const zone::dbm& start);
  /// Lets a clock have ticked `count` times since then. It may be called once for each. False if that empties
  /// the zone.
  bool add_ticks(const period& every, std::int64_t count);
  /// The counts that the time which has passed may allow, which must be bounded.
  [[nodiscard]] model::interval possible_counts(const period& every) const;
  /// Writes the model's clocks alone.
  void end_in(zone::dbm& landing) const;

  zone::dbm& matrix() { return matrix_; }
  [[nodiscard]] zone::clock_id duration() const { return matrix_.dimension() - 2; }

private:
  zone::dbm matrix_;
  /// The model's clocks, and 0 for the other two.
  std::vector<zone::clock_id> origins_;
};

/// Turns the valuations wanted after a leap into those from which it gets there. False if there are none.
bool before_leap(zone::dbm& wanted, std::span<const tick_series> leap);

/// Adds the steps of a leap from `valuation` into `wanted`, which must be possible in whole units. Moves the
/// valuation there, and gives the time that this takes.
std::int64_t unfold_leap(std::span<const tick_series> leap, const zone::dbm& wanted,
                         std::vector<std::int64_t>& valuation, std::vector<model::run::step>& steps);

} // namespace tdmacheck::explore
