#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"

namespace tdmacheck::proof {

/// Fills in whether the refutation's state is reachable and its claim false. If a reachable step of the same
/// action refutes the claim too, it puts that in the place of the solver's.
void examine(refutation& found, const script& proof, const fact& claim, const budget& limits);

} // namespace tdmacheck::proof
