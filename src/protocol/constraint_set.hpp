#pragma once

#include "language/source.hpp"
#include "protocol/constant_values.hpp"
#include "support/settings.hpp"

namespace tdmacheck::protocol {

class definition;

/// What one constraint comes to in one configuration.
struct constraint_value {
  struct comparison {
    wide left;
    wide right;
    /// The formula's own if it holds, and else the opposite one.
    std::string_view relation;
  };

  bool holds = false;
  /// If the formula is one comparison.
  std::optional<comparison> sides{};
};

/// Named conditions on the constants of a protocol's model, in the language of proofs. Threads may share it.
class constraint_set {
public:
  /// Those of --constraint: formulas, and the assumptions of proofs. Without the flag, a user's model gets
  /// those of the user's proof in --lemmas.
  static constraint_set asked_for(const definition& about, const settings& given);
  /// The assumptions of `proof` that have these names.
  static constraint_set from_proof(const definition& about, const language::source& proof,
                                   std::span<const std::string> names);

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// As it is written, on one line.
  [[nodiscard]] const std::string& formula(std::size_t which) const;
  /// All the text that --constraint gave, directly or in files.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// By constraint. Refuses an overflow or a division by zero.
  [[nodiscard]] std::vector<constraint_value> evaluate(const constant_values& constants) const;

private:
  struct member;
  class builder;

  std::vector<std::string> names_;
  std::vector<std::shared_ptr<const member>> members_;
  std::string identity_;
};

} // namespace tdmacheck::protocol
