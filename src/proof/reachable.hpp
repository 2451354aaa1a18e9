#pragma once

#include "proof/concrete_proof.hpp"
#include "proof/result.hpp"

/// The empirical lane. A claim may compare two clocks with a bound that varies, for which extrapolation is
/// unsound. While such a claim is open the zone graph is therefore exact, and finite if every clock is reset
/// in time.
namespace tdmacheck::proof {

struct search_for_breaches {
  /// In the order in which they were found.
  std::vector<const fact*> broken;
  /// The invariants that fail in the first state in which any does.
  std::vector<std::string> break_first;
  explore::outcome ending;
};

/// Searches the reachable states for each claim that `concrete` watches.
search_for_breaches find_breaches(const concrete_proof& concrete, std::uint64_t max_visited,
                                  const budget& limits);

/// All invariants, lemmas and theorems on all reachable states.
evaluation evaluate(const script& proof, const model::constants& values, const budget& limits);

} // namespace tdmacheck::proof
