#pragma once

#include "proof/family.hpp"
#include "proof/theory.hpp"

#include <functional>

namespace tdmacheck::proof {

/// Each variable as a function from a node, which a variable that is not per node ignores. A successor is
/// built by substitution, so a query has unknowns for one state only.
using symbolic_state = std::map<std::string, std::function<z3::expr(const z3::expr&)>>;

/// Whether a formula is being asserted, denied, or both as in a condition.
enum class polarity : std::int8_t { denied = -1, mixed = 0, asserted = 1 };

struct environment {
  const symbolic_state* now = nullptr;
  /// What `after` reads.
  const symbolic_state* next = nullptr;
  std::map<std::string, z3::expr> names{};
  /// Inside a process: its template. Its parameter is among the names.
  const syntax::declaration* process = nullptr;
  int calls = 0;

  [[nodiscard]] environment with(const std::string& name, const z3::expr& value) const;
};

/// Translates expressions of the model and of the proof. What it cannot translate it refuses.
class encoder {
public:
  encoder(const family& protocol, theory& terms) : model(protocol), t(terms) {}

  const family& model;
  theory& t;

  z3::expr value(const syntax::expression& e, const environment& in, polarity sign = polarity::mixed);
  z3::expr truth(const syntax::expression& e, const environment& in, polarity sign = polarity::mixed);
  z3::expr number(const syntax::expression& e, const environment& in);
  z3::expr integer(const syntax::expression& e, const environment& in);
  z3::expr node(const syntax::expression& e, const environment& in);

  /// `body` for all, or some, values of `bound`. Where the solver may choose, they become unknowns. Where it
  /// may not, they run over the node terms, which for all node counts only weakens what is asserted.
  z3::expr quantified(bool all, std::span<const syntax::variable> bound, const syntax::expression& body,
                      const environment& in, polarity sign);
  /// That `value` is one of those of `bound`.
  z3::expr within(const syntax::variable& bound, const z3::expr& value, const environment& in);

  /// The variable and node that an expression such as `clk[i]` or `x` names, if it names one.
  std::optional<std::pair<const family::variable*, z3::expr>> place(const syntax::expression& e,
                                                                    const environment& in);
  z3::expr as_value_of(const family::variable& v, const syntax::expression& e, const environment& in);
  [[nodiscard]] z3::sort sort_of(const family::variable& v) const;
  z3::expr no_node() { return t.z.constant("nobody", t.node_sort); }

private:
  z3::expr name(const syntax::expression& e, const environment& in);
  z3::expr call(const syntax::expression& e, const environment& in, polarity sign);
  z3::expr binary(const syntax::expression& e, const environment& in);
  const syntax::declaration* fixed(const std::string& name, const environment& in) const;
  environment outside_of(const syntax::declaration& d, const syntax::expression& use,
                         const environment& in) const;

  std::size_t translated_ = 0;
};

} // namespace tdmacheck::proof
