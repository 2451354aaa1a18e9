#pragma once

#include "language/typed_proof.hpp"

#include <span>

namespace tdmacheck::proof {

namespace typed = language::typed;
using role = language::syntax::proof_statement::form;
using typed::fact;
using typed::hint;
using typed::symbol;

/// The constants that a configuration sets, in the order in which they are shown.
inline constexpr std::array<std::string_view, 10> protocol_parameters{"N", "C",   "n",   "k0",  "g",
                                                                      "t", "min", "max", "tsn", "link"};

struct script_options {
  /// Assumptions and invariants to leave out.
  std::vector<std::string> without{};
  /// A configuration gives the protocol's parameters, and every other constant keeps the model's value.
  bool configured = false;
};

/// A proof file over a model.
struct script : typed::proof {
  script(language::source proof_text, const language::syntax::document& protocol,
         const script_options& options = {});

  language::source text;
  std::vector<std::string> dropped;
  /// The protocol's parameters, and the constants that an assumption mentions.
  std::vector<const symbol*> symbolic;
  /// The other constants of the model and of the templates that it uses.
  std::vector<const symbol*> fixed;

  [[nodiscard]] const fact* find(std::string_view name) const;
  /// Null if the model has no symbolic constant of that name.
  [[nodiscard]] const symbol* parameter(std::string_view name) const;
  [[nodiscard]] bool is_of_theory(const symbol& declared) const;
  /// Whether this is `int[0, N - 1]`, under any name.
  [[nodiscard]] bool is_node_type(const typed::type& type) const;

private:
  void sort_constants(bool configured);
  void drop(const std::string& name);
};

/// "clk", or "Clock.x" for what a template declares.
std::string qualified_name(const symbol& declared);

} // namespace tdmacheck::proof
