#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

struct proof_run {
  const proof::script& script;
  std::string model_name;
  /// For a configuration rather than for all parameters.
  bool configured;
  proof::proof_result result;
  std::optional<proof::evaluation> on_reachable_states{};
};

std::string headline(const proof_run& run);
std::vector<std::string> assumptions_of(const proof_run& run);
/// What the proof is for: "all parameters and node counts", or less.
std::string scope_of(const proof_run& run);
std::string refutation_text(const proof_run& run, const proof::obligation& o);

/// With `dependencies`, the text also lists what each obligation used; the JSON always does.
std::string render(const proof_run& run, bool dependencies, style as);

} // namespace tdmacheck::report
