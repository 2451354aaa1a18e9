#pragma once

#include "explore/reduce/clock_tests.hpp"
#include "explore/semantics/conjunction.hpp"
#include "model/value_analysis.hpp"

namespace tdmacheck::explore {

/// How much of a zone must survive extrapolation.
enum class precision : std::uint8_t {
  superset,     ///< as simulation, whatever is observed: a deadlock that it shows may not be real
  simulation,   ///< lower and upper bounds apart: enough for reachability
  bisimulation, ///< one bound per clock: needed where it matters that a transition is impossible
  exact,        ///< no extrapolation: ends only if the clocks are bounded
};

/// Keeps the zone graph finite. The constants that a clock can still meet before its next reset are worked
/// out per location (Behrmann, Bouyer, Fleury and Larsen, "Static guard analysis"). Clock differences make
/// extrapolation unsound, so zones are first split along each of them and kept on their side (Bengtsson and
/// Yi).
class abstraction {
public:
  /// `observed` are the formulas that will be evaluated on the zones.
  abstraction(const model::network& net, std::span<const model::formula> observed, precision wanted);

  /// A zone may be dropped for one that merely simulates it.
  [[nodiscard]] bool allows_simulation() const {
    return precision_ != precision::superset && !is_exact() && diagonals_.empty();
  }
  [[nodiscard]] bool is_exact() const { return precision_ == precision::exact; }
  [[nodiscard]] std::int64_t largest_constant() const { return largest_; }
  [[nodiscard]] std::span<const zone::constraint> diagonals() const { return diagonals_; }

  void bounds_in(const model::machine& state, zone::lu_bounds& out) const;

private:
  struct clock_bound {
    zone::clock_id clock;
    std::int64_t lower = zone::lu_bounds::none;
    std::int64_t upper = zone::lu_bounds::none;
  };
  struct process_bounds {
    model::cell_id at;
    std::vector<std::vector<clock_bound>> by_location;
  };

  static void raise(zone::lu_bounds& bounds, const clock_bound& least);
  /// `both_ways` is for a formula whose failure matters too.
  void collect(const model::formula& f, bool both_ways, std::vector<clock_bound>& out);
  void observe(const model::formula& f, std::optional<place> where);
  void add_diagonal(const model::clock_atom& atom);
  /// By location, the bounds of its own invariant and guards.
  std::vector<std::vector<clock_bound>> local_bounds(const model::process& automaton);
  void analyse(const model::process& automaton);
  void bound_copied_clocks();

  const model::network& net_;
  model::value_analysis values_;
  precision precision_;
  std::int64_t largest_ = 0;
  std::int64_t largest_reset_ = 0;
  zone::lu_bounds everywhere_;
  std::vector<process_bounds> processes_;
  conjunction diagonals_;
  std::map<place, std::vector<clock_bound>> observed_at_;
};

} // namespace tdmacheck::explore
