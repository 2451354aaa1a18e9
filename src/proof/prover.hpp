#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"

namespace tdmacheck::proof {

struct prover_options {
  /// A configuration's values. Without them the proof is for all parameters and node counts. The script must
  /// leave each of these constants open.
  std::optional<model::constants> values{};
  /// The user has fixed constants, so an assumption that they rule out is named and not used.
  bool has_chosen_constants = false;
  bool keep_smt2 = false;
  /// Try to do without each invariant in turn, instead of trusting the solver's cores to be small.
  bool minimise = false;
};

/// The deductive lane. Throws input_error if the assumptions contradict each other. A limit leaves the rest
/// open.
proof_result prove(const script& proof, const prover_options& options, const budget& limits);

} // namespace tdmacheck::proof
