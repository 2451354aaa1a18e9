#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::study {

struct named_proof {
  std::string name;
  /// Unset if no file has that name, as for a shipped proof.
  std::optional<language::source> text{};
};

struct proof_answer {
  protocol::answer answer;
  /// With the setting `smt2`: each query in SMT-LIB, by the name of its file.
  std::map<std::string, std::string> queries{};
};

/// Does a proof go through, for all parameters or for one configuration? All input is read, or refused, when
/// this is made, so that a caller can prepare its output before the long part.
class proof_task {
public:
  /// A model that the protocol's prover does not know is the user's own, and gets nothing of the protocol.
  /// Otherwise it is for a configuration if there is a configuration file, or any parameter is set. `proved`
  /// must outlive it.
  proof_task(const protocol::definition& proved, const named_proof& named, bool has_configuration_file,
             protocol::request asked);

  /// What reading the configuration decided.
  [[nodiscard]] const notes& remarks() const { return remarks_; }
  [[nodiscard]] proof_answer run() const;

private:
  const protocol::definition& protocol_;
  protocol::request asked_;
  bool is_own_model_;
  bool is_configured_;
  proof::script script_;
  notes remarks_;
  std::optional<model::constants> values_;
};

} // namespace tdmacheck::study
