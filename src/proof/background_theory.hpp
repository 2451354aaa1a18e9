#pragma once

#include "language/syntax.hpp"
#include "proof/term_factory.hpp"

#include <map>
#include <memory>

namespace tdmacheck::proof {

/// The symbolic constants of one query, by name.
struct constant_terms {
  std::map<std::string, z3::expr> numbers;
  /// Those with a value for each node or pair of nodes.
  std::map<std::string, z3::func_decl> tables;
};

/// The names of a background theory in one query. For all node counts they are uninterpreted and tied down by
/// instances of axioms; for a fixed count they have their definitions.
class theory_terms {
public:
  virtual ~theory_terms() = default;

  /// The value of a declared name; nothing for one that only helps to define the others.
  virtual std::optional<z3::expr> apply(const std::string& name, const std::vector<z3::expr>& arguments) = 0;
  /// What the axioms presuppose of any two nodes. They are used only if the assumptions imply it.
  virtual z3::expr presupposition(const z3::expr& a, const z3::expr& b) = 0;
  /// Instances for every term built so far.
  virtual std::vector<z3::expr> axioms() = 0;
};

/// Functions and constants that a protocol's proofs may use beside the model's. Its axioms are trusted, as
/// far as `refutation_of_axioms` checks them.
class background_theory {
public:
  struct wording {
    /// One word, since it names a file too.
    std::string name;
    /// The names that a proof may use.
    std::string subject;
    /// The axioms, among the facts that an obligation used. It has a space, so no fact has this name.
    std::string as_premise;
    /// How far the axioms are checked.
    std::string extent;
  };

  virtual ~background_theory() = default;

  [[nodiscard]] virtual wording words() const = 0;
  /// Its names in the modelling language, for the resolver and the explorer.
  [[nodiscard]] virtual std::vector<language::syntax::declaration> declarations() const = 0;
  /// The same for the solver. `terms` must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<theory_terms> encode(term_factory& terms,
                                                             const constant_terms& constants) const = 0;
  /// A formula that is satisfiable if the definitions break an axiom although the presupposition holds.
  [[nodiscard]] virtual z3::expr refutation_of_axioms() const = 0;
};

} // namespace tdmacheck::proof
