#pragma once

#include "model/instance.hpp"
#include "proof/background_theory.hpp"
#include "proof/family.hpp"

#include <functional>

namespace tdmacheck::proof {

/// Each of the family's variables as a function from a node or index, which a plain shared one ignores. A
/// successor is built by substitution, so a query has unknowns for one state only.
using symbolic_state = std::vector<std::function<z3::expr(const z3::expr&)>>;

/// Whether a formula is being asserted, denied, or both as in a condition.
enum class polarity : std::uint8_t { denied, mixed, asserted };

enum class quantifier : std::uint8_t { universal, existential };

struct environment {
  const symbolic_state* now = nullptr;
  /// What `after` reads.
  const symbolic_state* next = nullptr;
  /// The parameters of facts, functions and the current process, and what quantifiers and selects bind.
  std::map<const symbol*, z3::expr> bound{};

  [[nodiscard]] environment with(const symbol* name, const z3::expr& value) const;
};

/// One node's share of a variable, or one element of an array.
struct cell {
  std::size_t variable;
  z3::expr node;
};

/// Translates the typed tree into Z3's terms. What it cannot translate it refuses.
class encoder {
public:
  /// The symbolic numbers in `fixed` become numerals, so that products with them are linear.
  encoder(const script& written, const family& protocol, term_factory& factory,
          const model::constants& fixed = {});

  const script& proof;
  const family& model;
  term_factory& terms;
  /// Null if the proof has no background theory.
  std::unique_ptr<theory_terms> background;
  /// Stands for the node where a variable is not per node.
  const z3::expr no_node;
  /// While it is set, whatever is taken for a node becomes a node term.
  bool notes_nodes = false;

  /// Of whichever sort it has.
  z3::expr value(const typed::expression& e, const environment& in, polarity sign = polarity::mixed);
  z3::expr truth(const typed::expression& e, const environment& in, polarity sign = polarity::mixed);
  z3::expr integer(const typed::expression& e, const environment& in);
  z3::expr node(const typed::expression& e, const environment& in);

  /// `body` for all, or some, values of `bound`. Where the solver may choose, they become unknowns. Where it
  /// may not, they run over the node terms, which for all node counts only weakens what is asserted.
  z3::expr quantified(quantifier kind, std::span<const symbol* const> bound, const typed::expression& body,
                      const environment& in, polarity sign);
  /// That `number` is one of the values of `type`.
  z3::expr within(const typed::type& type, const z3::expr& number, const environment& in);
  /// The same for a term that may be a node.
  z3::expr in_domain(const typed::type& type, const z3::expr& term, const environment& in);
  /// An unknown for any value of `bound`, which is still to be held to its domain.
  z3::expr any_value_of(const symbol& bound);
  /// `e` as an index of the type `domain`.
  z3::expr index(const typed::type& domain, const typed::expression& e, const environment& in);
  /// What the body of the function sees.
  environment inside_call(const typed::expression& call, const environment& in);

  /// What `clk[i]` or `x` names.
  cell cell_of(const typed::expression& place, const environment& in);
  /// What the assignment `update` stores, given the value of its right side.
  z3::expr stored_by(const typed::expression& update, const z3::expr& operand, const environment& in);
  z3::expr initial_value(const family::variable& v, const environment& in);
  [[nodiscard]] z3::sort sort_of(const family::variable& v) const;

  /// A symbolic constant's one value, or its values at the node terms, row by row.
  std::vector<z3::expr> values_of(const symbol* constant);

  /// Around each level of an expression or statement. They hold the work and its depth to their limits.
  void descend(const language::position& where);
  void ascend() { --depth_; }

private:
  void add_symbolic(const symbol& constant, const model::constants& fixed);
  z3::expr by_form(const typed::expression& e, const environment& in, polarity sign);
  z3::expr for_chosen_value(quantifier kind, std::span<const symbol* const> bound,
                            const typed::expression& body, const environment& in, polarity sign);
  z3::expr over_node_terms(quantifier kind, std::span<const symbol* const> bound,
                           const typed::expression& body, const environment& in, polarity sign);
  z3::expr is_at_location(const typed::expression& e, const environment& in);
  z3::expr read(const typed::expression& place, const environment& in);
  z3::expr read_cell(const cell& place, const symbolic_state& state);
  z3::expr read_symbolic(const typed::expression& place, const environment& in);
  z3::expr read_fixed(const typed::expression& place, const environment& in);
  z3::expr select(const typed::expression& initial, std::span<const typed::expression* const> path,
                  const environment& inside, const environment& in);
  z3::expr call(const typed::expression& e, const environment& in, polarity sign);
  z3::expr of_theory(const typed::expression& name, const std::vector<z3::expr>& arguments);
  z3::expr arithmetic(const typed::expression& e, z3::expr a, z3::expr b);
  std::optional<z3::expr> operated(language::syntax::op operation, const z3::expr& a, const z3::expr& b);
  z3::expr comparison(const typed::expression& e, const environment& in);
  /// `in`, inside the process that a query's `P(i).name` reaches into.
  environment around(const typed::expression& name, const environment& in);

  constant_terms constants_;
  std::size_t translated_ = 0;
  std::size_t depth_ = 0;
};

/// One that suits `model`; `node_count` is unset for all node counts.
term_factory terms_for(const family& model, std::optional<int> node_count, products multiplication);

} // namespace tdmacheck::proof
