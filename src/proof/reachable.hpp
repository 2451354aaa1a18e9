#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"

/// The empirical lane. G1 and G2 compare two clocks with a bound that varies, for which extrapolation is
/// unsound. While such a claim is open the zone graph is therefore exact, and finite if every clock is reset
/// in time.
namespace tdmacheck::proof {

/// Whether an assumption, which speaks of parameters alone, is true of these.
bool meets(const script& proof, const fact& assumption, const model::constants& values, const budget& limits);

evaluation evaluate(const script& proof, const model::constants& values, const budget& limits);

/// Fills in whether the refutation's state is reachable and its claim false. If a reachable step of the same
/// action refutes the claim too, it puts that in the place of the solver's.
void examine(refutation& found, const script& proof, const fact& claim, const budget& limits);

} // namespace tdmacheck::proof
