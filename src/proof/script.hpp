#pragma once

#include "language/proof_syntax.hpp"

#include <span>

namespace tdmacheck::proof {

namespace syntax = language::syntax;
using role = syntax::proof_statement::form;

/// An assumption, invariant, lemma or theorem, with its definitions expanded.
struct fact {
  role kind;
  std::string name;
  language::position where;
  /// It holds for all their values.
  std::vector<syntax::variable> parameters;
  syntax::expression body;
  /// For a lemma about a step.
  std::optional<syntax::proof_statement::step> on;
  std::vector<std::string> by;
};

/// A node to apply the facts to, or an instance of a fact.
struct hint {
  std::optional<syntax::proof_statement::step> on;
  /// Empty for a node.
  std::string fact_name;
  std::vector<syntax::expression> arguments;
  language::position where;
};

/// A proof file over a model.
struct script {
  /// `without` names assumptions and invariants to leave out.
  script(language::source proof_text, const syntax::document& protocol,
         std::span<const std::string> without = {});

  language::source text;
  std::vector<fact> facts;
  std::vector<hint> hints;
  std::vector<std::string> dropped;
  /// The model with the history variables and their updates. Both lanes take their transitions from it.
  syntax::document model;

  [[nodiscard]] const fact* find(std::string_view name) const;
};

/// The name under a chain of indices: `tick` in `tick[i]`.
const std::string& root_name(const syntax::expression& e);

/// `e` with `value` for the free name `name`.
syntax::expression substituted(syntax::expression e, const std::string& name,
                               const syntax::expression& value);

} // namespace tdmacheck::proof
