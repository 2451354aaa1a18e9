#pragma once

#include "support/budget.hpp"

#include <z3++.h>

namespace tdmacheck::smt {

/// Asks Z3, which gives up after `effort` of its resource units. Those do not depend on the machine's speed,
/// so neither does the answer. Throws limit_reached if the budget runs out first.
z3::check_result solve(z3::solver& solver, unsigned effort, const budget& limits,
                       const z3::expr_vector* assumed = nullptr);

} // namespace tdmacheck::smt
