#pragma once

#include "study/verify/docket.hpp"

namespace tdmacheck::study {

/// Settles the liveness queries that one search for them all shows to have no run. All but these proofs,
/// mistakes and run-time errors included, is left to each property's own search.
void decide_liveness_together(docket& work);

} // namespace tdmacheck::study
