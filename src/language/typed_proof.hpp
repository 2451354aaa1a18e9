#pragma once

#include "language/proof_syntax.hpp"
#include "language/typed.hpp"

namespace tdmacheck::language::typed {

/// `on tick[k]`
struct step {
  syntax::identifier action{};
  const symbol* actor = nullptr;
};

/// An assumption, invariant, lemma or theorem, with its definitions expanded.
struct fact {
  syntax::proof_statement::form kind{};
  std::string name{};
  position where{};
  /// It holds for all their values.
  std::vector<const symbol*> parameters{};
  expression body{};
  /// For a lemma about a step.
  std::optional<step> on{};
  /// The facts that a lemma may use; all if there are none.
  std::vector<std::string> by{};

  /// The body for all values of the parameters.
  [[nodiscard]] expression closed() const {
    expression all = make(expression::form::forall, basic_type(type::form::boolean), where, {body});
    all.bound = parameters;
    return all;
  }
};

/// A node to apply the facts to, or an instance of a fact.
struct hint {
  std::optional<step> on{};
  /// Empty for a node.
  std::string fact_name{};
  std::vector<expression> arguments{};
};

struct proof {
  /// With the history variables and their updates. Both lanes take their transitions from it.
  document model{};
  /// The names that a proof has beside the model's.
  const scope* theory = nullptr;
  std::vector<fact> facts{};
  std::vector<hint> hints{};
};

} // namespace tdmacheck::language::typed
