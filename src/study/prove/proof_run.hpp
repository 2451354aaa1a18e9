#pragma once

#include "proof/result.hpp"
#include "proof/script.hpp"

namespace tdmacheck::study {

/// A proof, and what the prover made of it.
struct proof_run {
  const proof::script& script;
  std::string model_title{};
  /// A configuration's values, if it is for that rather than for all parameters.
  std::optional<model::constants> values{};
  proof::proof_result result{};
  std::optional<proof::evaluation> on_reachable_states{};

  /// Those that were used: neither left out nor false of the configuration.
  [[nodiscard]] std::vector<std::string> assumptions() const;
};

std::vector<std::string> names_of(const std::vector<const proof::symbol*>& constants);

} // namespace tdmacheck::study
