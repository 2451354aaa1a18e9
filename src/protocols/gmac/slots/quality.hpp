#pragma once

#include "protocols/gmac/messages/timetable.hpp"
#include "protocols/gmac/slots/problem.hpp"
#include "support/budget.hpp"

#include <cmath>

namespace tdmacheck::gmac::lineage {

/// When the lineages of some link need never meet.
enum class splitting : std::uint8_t { never, after_a_failure, without_a_failure };

/// Of an assignment, by the lineage bounds; less is better. It is in floating point, which only steers the
/// search: the result is checked exactly.
struct slot_quality {
  splitting splits = splitting::never;
  /// How much longer the tail would have to be for a listener that misses a message.
  ticks tail_short = 0;
  /// How much longer a slot would have to be for any guard to fit.
  ticks slot_short = 0;
  ticks guard = 0;
  /// A smooth stand-in for these, which also falls when a link other than the worst improves.
  double cost = 0;
  friend auto operator<=>(const slot_quality&, const slot_quality&) = default;
};

/// As if there were no faults, and every clock could keep the extreme periods. It needs only the forest.
slot_quality quality_without_faults(const slot_problem& problem, std::span<const slot> tsn);

/// The same for a series of assignments, of which each differs little from the one before.
class faultless_judge {
public:
  /// The problem must outlive it.
  faultless_judge(const slot_problem& problem, std::span<const slot> first)
      : problem_(problem), tsn_(first.begin(), first.end()), table_(problem.graph, tsn_) {}
  faultless_judge(const faultless_judge&) = delete;
  faultless_judge& operator=(const faultless_judge&) = delete;

  slot_quality quality_of(std::span<const slot> tsn);

private:
  const slot_problem& problem_;
  std::vector<slot> tsn_;
  reception_table table_;
  std::vector<node_id> affected_;
};

/// The worst that is still of interest. Splitting less makes up for any cost.
struct ceiling {
  splitting splits = splitting::without_a_failure;
  double cost = HUGE_VAL;
};

struct judgement {
  /// Nothing if it is above the ceiling.
  std::optional<slot_quality> quality;
  /// The receptions and positions that were looked at: a measure of time that is the same in every run.
  std::int64_t work;
};

/// By the two-token game, which it leaves as soon as the ceiling is passed. `faults` may differ from the
/// problem's. Throws limit_reached at a limit.
judgement quality_with_faults(const slot_problem& problem, fault_limits faults, std::span<const slot> tsn,
                              ceiling most, const budget& limits);

} // namespace tdmacheck::gmac::lineage
