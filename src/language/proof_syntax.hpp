#pragma once

#include "language/syntax.hpp"

namespace tdmacheck::language::syntax {

/// One statement of a proof file.
struct proof_statement {
  enum class form : std::uint8_t { assumption, invariant, lemma, theorem, definition, history, effect, hint };

  /// `on tick[k]`
  struct step {
    identifier action;
    std::string actor;
  };

  form kind = form::assumption;
  identifier name{};
  /// Of a fact or definition; or the history variables declared.
  std::vector<variable> variables{};
  std::optional<step> on{};
  /// The facts that a lemma may use; all if there are none.
  std::vector<identifier> by{};
  /// A formula, a definition's body, updates or hints.
  std::vector<expression> expressions{};
};

} // namespace tdmacheck::language::syntax
