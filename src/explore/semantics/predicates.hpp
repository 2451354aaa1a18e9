#pragma once

#include "explore/semantics/stepper.hpp"

namespace tdmacheck::explore {

/// Where in `z` no move is possible, now or after any delay. The stepper's moves must be listed, and both
/// arguments must outlive the oracle.
deadlock_oracle deadlock_in(stepper& steps, const zone::dbm& z);

/// The pieces of `f` that meet `z` in the stepper's state, with those in which its evaluation faults.
disjunction pieces_or_hazards_of(const model::formula& f, stepper& steps, const zone::dbm& z);

/// Throws a hazard if the evaluation of `f` defers a fault that a valuation of `z` leads to.
void raise_deferred(const model::formula& f, stepper& steps, const zone::dbm& z);

/// The pieces of `f` that meet `z` in the stepper's state.
disjunction pieces_of(const model::formula& f, stepper& steps, const zone::dbm& z);

/// Constraints that some valuation of `z` meets, and under which `f` holds in the stepper's state.
std::optional<conjunction> meet(const zone::dbm& z, const model::formula& f, stepper& steps);

/// The valuations of the stepper's state from which an allowed delay leads into `wanted`.
std::optional<conjunction> leading_into(conjunction wanted, stepper& steps);

/// Whether nothing keeps time from passing for ever in the stepper's state, within `piece`.
bool is_endless(const conjunction& piece, stepper& steps);

} // namespace tdmacheck::explore
