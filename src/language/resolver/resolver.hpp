#pragma once

#include "language/resolve.hpp"

namespace tdmacheck::language::detail {

using typed::scope;
using typed::symbol;

/// Turns syntax into the typed tree. The methods are grouped by the file that has them.
class resolver {
public:
  explicit resolver(typed::arena& nodes) : nodes_(nodes) {}

  /// Processes and `deadlock` can be named: in queries, observers and the facts of a proof.
  bool sees_processes = false;
  /// `after` can be used.
  bool sees_next_state = false;
  /// The template being resolved.
  const typed::automaton* owner = nullptr;

  // names.cpp
  static const symbol& lookup(const std::string& name, const position& where, const scope& in);
  const symbol* define(symbol declared, scope& in);
  const scope* predefined_names();

  // types.cpp
  const typed::type* type_of(const syntax::variable& declared, const scope& in);
  const typed::type* range_type(typed::expression low, typed::expression high, const position& where);
  /// From 0 to `size` - 1.
  const typed::type* index_type(typed::expression size);
  const symbol* declare_type(const syntax::variable& declared, scope& in);
  /// Whether the type says so itself, or names a typedef that does.
  static bool is_constant(const syntax::type& written, const scope& in);
  static bool is_meta(const syntax::type& written, const scope& in);
  /// Declares what a select or quantifier binds.
  std::vector<const symbol*> bind(std::span<const syntax::variable> variables, scope& in);

  // declarations.cpp
  void declare(const syntax::declaration& declared, scope& in, typed::declarations& out);
  typed::statement statement(const syntax::statement& written, scope& in);

  // expressions.cpp
  typed::expression expression(const syntax::expression& written, const scope& in);
  typed::expression number(const syntax::expression& written, const scope& in);

  // calls.cpp
  /// The body is looked at where the definition is used, but sees only the names that `in` has now.
  void add_definition(const syntax::proof_statement& written, scope& in);
  /// Makes `name` stand for an expression that is resolved already.
  void abbreviate(const syntax::identifier& name, typed::expression meaning, scope& in);

private:
  struct definition {
    const syntax::proof_statement* written;
    const scope* sees;
  };

  const typed::type* type_of(const syntax::type& written, const scope& in);
  const typed::type* record_type(const syntax::type& written, const scope& in);
  const typed::type* with_channel_prefixes(const typed::type& named, const syntax::type& written);
  const typed::type* add_type(typed::type made);

  const symbol* declare_variable(const syntax::variable& declared, symbol::role role, scope& in);
  const symbol* declare_function(const syntax::declaration& declared, scope& in);
  /// Declares a function or type. If that is refused, the refusal waits for a use of its name.
  void declare_for_later(const syntax::declaration& declared, scope& in, typed::declarations& out);
  typed::priority_order priorities(const syntax::declaration& declared, const scope& in);
  typed::expression initial_value(const syntax::expression& written, const typed::type& of, const scope& in);
  typed::statement leave(const syntax::statement& written, const scope& in);

  typed::expression by_form(const syntax::expression& written, const scope& in);
  typed::expression name(const syntax::expression& written, const scope& in);
  typed::expression element(const syntax::expression& written, const scope& in);
  typed::expression member(const syntax::expression& written, const scope& in);
  typed::expression comparison(const syntax::expression& written, const scope& in);
  typed::expression logic(const syntax::expression& written, const scope& in);
  typed::expression conditional(const syntax::expression& written, const scope& in);
  typed::expression assignment(const syntax::expression& written, const scope& in);
  typed::expression sequence(const syntax::expression& written, const scope& in);
  typed::expression quantifier(const syntax::expression& written, const scope& in);

  typed::expression call(const syntax::expression& written, const scope& in);
  typed::expression call_function(std::vector<typed::expression> parts, const position& where);
  typed::expression call_built_in(std::vector<typed::expression> parts, const position& where);
  typed::expression expand(const symbol& defined, std::span<const syntax::expression> arguments,
                           const position& where, const scope& in);
  typed::expression argument_value(const symbol& argument, const position& where);
  void count_expansion(std::size_t nodes, const position& where);

  typed::arena& nodes_;
  /// The function being resolved, and the type of its result.
  typed::function* function_ = nullptr;
  const typed::type* result_type_ = nullptr;
  std::map<const symbol*, definition> definitions_;
  std::uint32_t depth_ = 0;
  /// How many definitions are being put in, and how many nodes they have made.
  std::size_t open_definitions_ = 0;
  std::size_t expanded_ = 0;
};

// calls.cpp

/// The process of the system that `parts` name: a template or an instance, and then its arguments.
typed::expression process_of(std::vector<typed::expression> parts, const position& where);

// conversions.cpp

/// Refuses all but an integer or a boolean.
void require_number(const typed::expression& e);
/// Also lets a time or a floating-point value pass.
void require_quantity(const typed::expression& e);
/// "a clock", "an array", ...
std::string_view describe(const typed::expression& e);
/// Whether two types agree but for their sizes and ranges, which depend on constants.
bool same_shape(const typed::type& a, const typed::type& b);
/// `value` as it goes into a place of the type `target`.
typed::expression converted(typed::expression value, const typed::type& target);
/// `argument` as it goes into a parameter of a function or template.
typed::expression passed(typed::expression argument, const symbol& parameter);
/// Refuses a function or type whose declaration was at fault.
void require_usable(const symbol& named);
typed::expression name_of(const symbol& named, const position& where);

} // namespace tdmacheck::language::detail
