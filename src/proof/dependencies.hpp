#pragma once

#include "proof/result.hpp"

#include <set>

/// What rests on what, by the solver's cores.
namespace tdmacheck::proof {

/// `claims`, and every fact that their proofs use, however indirectly.
std::set<std::string> support_of(const std::set<std::string>& claims, const proof_result& result);

/// Why `claim` is not established although its own step may be proved; nothing if it is established.
std::optional<std::string> gap_below(const std::string& claim, const proof_result& result);

/// Makes each lemma and theorem open that rests on something which is not proved.
void withdraw_unsupported(proof_result& result);

} // namespace tdmacheck::proof
