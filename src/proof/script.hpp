#pragma once

#include "language/typed_proof.hpp"
#include "proof/extension.hpp"

#include <span>

namespace tdmacheck::proof {

namespace typed = language::typed;
using role = language::syntax::proof_statement::form;
using typed::fact;
using typed::hint;
using typed::symbol;

struct script_options {
  /// Assumptions and invariants to leave out.
  std::vector<std::string> without{};
  /// A configuration gives the protocol's parameters, and every other constant keeps the model's value.
  bool configured = false;
};

/// A proof file over a model.
struct script : typed::proof {
  /// `extended_by` must outlive it.
  script(language::source proof_text, const language::syntax::document& written_model,
         const extension& extended_by = no_extension(), const script_options& options = {});

  language::source text;
  const extension* protocol;
  /// Null if the proof has only the model's names.
  const background_theory* background = nullptr;
  std::vector<std::string> dropped;
  /// The family's size, the protocol's parameters, and the constants that an assumption mentions.
  std::vector<const symbol*> symbolic;
  /// The other constants of the model and of the templates that it uses.
  std::vector<const symbol*> fixed;

  /// Makes symbolic the model's global constants that `values` sets, so that their written values are not
  /// used.
  void leave_open(const model::constants& values);

  [[nodiscard]] const fact* find(std::string_view name) const;
  /// Null if the model has no symbolic constant of that name.
  [[nodiscard]] const symbol* parameter(std::string_view name) const;
  [[nodiscard]] bool is_of_theory(const symbol& declared) const;
  /// Whether this is the range of the family's ids, under any name.
  [[nodiscard]] bool is_node_type(const typed::type& type) const;

private:
  void resolve(const language::syntax::document& written_model);
  void sort_constants(bool configured);
  void mark_symbolic();
  void drop(const std::string& name);
};

/// "clk", or "Clock.x" for what a template declares.
std::string qualified_name(const symbol& declared);

} // namespace tdmacheck::proof
