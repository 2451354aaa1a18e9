#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"

namespace tdmacheck::proof {

/// Checks the product axioms against real multiplication, and those of the proof's background theory, if it
/// has one, against their definitions.
std::vector<axiom_check> check_axioms(const script& proof, bool keep_smt2, const budget& limits);

} // namespace tdmacheck::proof
