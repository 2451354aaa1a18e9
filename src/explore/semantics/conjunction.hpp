#pragma once

#include "model/machine.hpp"
#include "model/network.hpp"
#include "zone/dbm.hpp"

#include <cassert>
#include <functional>

namespace tdmacheck::explore {

using conjunction = std::vector<zone::constraint>;
/// Holds where any of its conjunctions does.
using disjunction = std::vector<conjunction>;

/// The disjunction that always holds: one conjunction, of nothing.
inline disjunction everywhere() { return disjunction(1); }

/// Constrains `z` by what some valuation of it is known to satisfy.
inline void narrow(zone::dbm& z, std::span<const zone::constraint> satisfiable) {
  [[maybe_unused]] const bool is_left = z.constrain(satisfiable);
  assert(is_left);
}

/// The operands of a conjunction; any other formula is its own only one.
std::span<const model::formula> conjuncts_of(const model::formula& f);

/// A formula prepared for the common case: one integer test and constant clock constraints.
struct condition {
  condition() = default;
  condition(const model::formula& source, const model::program& code);

  model::term_id test = model::program::one;
  conjunction fixed;
  /// Constraints whose clocks or limit depend on the state.
  std::vector<model::clock_atom> varying;
  /// Integer tests that could not move in front of the clock constraints, in order.
  std::vector<model::term_id> later_tests;
  /// Parts with a choice in them.
  std::vector<const model::formula*> others;
  /// The whole formula, if it defers faults.
  const model::formula* deferring = nullptr;
};

zone::constraint evaluate(const model::clock_atom& atom, model::machine& state);

/// Supplies where `deadlock` (true) or its negation (false) holds.
using deadlock_oracle = std::function<disjunction(bool)>;

/// What a leaf that faults counts as, where it is not yet known whether any valuation gets as far as it.
enum class on_fault : std::uint8_t {
  raise, ///< the fault is thrown
  fails, ///< false
  holds, ///< true, and so is the junction that it stands in
};

struct reading {
  on_fault faulty = on_fault::raise;
  bool negated = false;
};

/// Keeps of `where` only the valuations at which `f` holds in `state`. True if it passed over a fault; if
/// not, no valuation of `where` leads to one.
bool restrict(disjunction& where, const model::formula& f, model::machine& state, reading how = {},
              const deadlock_oracle& deadlock = {});

/// The valuations from which waiting leads into `wanted`; nothing if there are none.
std::optional<conjunction> past_of(const conjunction& wanted);

/// Disjoint pieces that meet `z`, lie outside all of `removed`, and hold all of `z` that does. They take no
/// bound from `z`, so an extrapolated valuation lies in one only if the real one that it stands for does.
disjunction outside(const zone::dbm& z, const disjunction& removed);

/// The finite bounds of a zone, and back. Exact work is done in 64 bits, whatever the search uses.
conjunction constraints_of(const zone::dbm& z);
std::optional<zone::dbm> zone_of(std::span<const zone::constraint> constraints, std::size_t clocks);
zone::dbm exact_universe(std::size_t clocks);

/// Whether `z` holds the valuation with which every run begins.
bool holds_zero(const zone::dbm& z);

} // namespace tdmacheck::explore
