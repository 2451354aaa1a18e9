#include "language/resolver/resolver.hpp"

#include "language/resolver/doubles.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::language::detail {
namespace {

using syntax::op;
using typed::basic_type;
using form = typed::expression::form;
using type_form = typed::type::form;

/// Copies into `out` those of the names in `written` that `in` itself defines.
void capture(const syntax::expression& written, const scope& in, scope& out) {
  if (const auto found = in.names.find(written.name); written.kind == op::name && found != in.names.end())
    out.names.insert(*found);
  for (const syntax::variable& variable : written.bound)
    for (const syntax::expression& end : variable.of.range)
      capture(end, in, out);
  for (const syntax::expression& operand : written.operands)
    capture(operand, in, out);
}

} // namespace

typed::expression process_of(std::vector<typed::expression> parts, const position& where) {
  const symbol* named = parts[0].named;
  parts.erase(parts.begin());
  if (!named->maker->is_listed)
    where.refuse("the system has no process {}: it is declared, but the system line does not list it; add it "
                 "there, or name a process that is listed",
                 named->name);
  if (parts.size() != named->maker->parameters.size())
    where.refuse("the system has no process {} with {}; it takes {}", named->name,
                 counted(std::ssize(parts), "argument"), named->maker->parameters.size());
  std::ranges::for_each(parts, require_number);
  typed::expression process =
      typed::make(form::process, basic_type(type_form::process), where, std::move(parts));
  process.named = named;
  return process;
}

typed::expression resolver::call_function(std::vector<typed::expression> parts, const position& where) {
  const symbol& callee = *parts[0].named;
  const typed::function& code = *callee.code;
  if (parts.size() - 1 != code.parameters.size())
    where.refuse("the function takes {}", counted(std::ssize(code.parameters), "argument"));
  for (std::size_t k = 0; k < code.parameters.size(); ++k)
    parts[k + 1] = passed(std::move(parts[k + 1]), *code.parameters[k]);
  typed::expression result = typed::make(form::call, callee.of, where, std::move(parts));
  result.is_place = callee.of->is_aggregate();
  result.has_effects |= code.has_effects;
  result.reads_state |= code.reads_state;
  if (function_ != nullptr) {
    function_->has_effects |= code.has_effects;
    function_->reads_state |= code.reads_state;
  }
  return result;
}

typed::expression resolver::call_built_in(std::vector<typed::expression> parts, const position& where) {
  const symbol& callee = *parts[0].named;
  parts.erase(parts.begin());
  if (find_math_function(callee.name))
    return math_call(callee.name, where, std::move(parts));
  if (callee.of->is_real())
    return random_draw(callee, where, std::move(parts));
  if (parts.size() != 1)
    where.refuse("'{}' takes one argument", callee.name);
  require_number(parts[0]);
  if (callee.name == "abs")
    return typed::make(form::absolute, callee.of, where, std::move(parts));
  typed::expression result = typed::make(form::assertion, callee.of, where, std::move(parts));
  result.has_effects = true;
  if (function_ != nullptr)
    function_->has_effects = true;
  return result;
}

typed::expression resolver::call(const syntax::expression& written, const scope& in) {
  const syntax::expression& head = written.operands[0];
  const std::span arguments = std::span(written.operands).subspan(1);
  const symbol* named = head.kind == op::name ? in.find(head.name) : nullptr;
  if (named != nullptr && named->kind == symbol::role::definition)
    return expand(*named, arguments, written.where, in);
  if (named == nullptr && head.kind == op::name && head.name == "after" && sees_processes) {
    if (!sees_next_state || arguments.size() != 1)
      written.where.refuse("'after' takes one integer, in a lemma with 'on', and not inside another 'after'");
    sees_next_state = false;
    typed::expression later = number(arguments[0], in);
    sees_next_state = true;
    return typed::make(form::after, basic_type(type_form::integer), written.where,
                       syntax::list(std::move(later)));
  }

  std::vector<typed::expression> parts;
  parts.reserve(written.operands.size());
  for (const syntax::expression& part : written.operands)
    parts.push_back(expression(part, in));
  const symbol* callee = parts[0].of->kind == type_form::callable ? parts[0].named : nullptr;
  if (callee == nullptr || (callee->kind == symbol::role::process && !sees_processes))
    written.where.refuse("only a function can be called");
  if (callee->kind == symbol::role::function)
    return call_function(std::move(parts), written.where);
  if (callee->kind == symbol::role::built_in)
    return call_built_in(std::move(parts), written.where);
  return process_of(std::move(parts), written.where);
}

// A definition has no types, so its body is resolved anew at each use. Its arguments are resolved first,
// where they stand, so that nothing that the body binds can capture a name in them.

void resolver::add_definition(const syntax::proof_statement& written, scope& in) {
  scope& sees = nodes_.scopes.emplace_back(scope{in.outer});
  capture(written.expressions[0], in, sees);
  if (in.names.contains(written.name.name))
    written.name.where.refuse("'{}' is defined twice", written.name.name);
  const symbol* defined =
      define({.kind = symbol::role::definition, .name = written.name.name, .where = written.name.where}, in);
  definitions_[defined] = {&written, &sees};
}

void resolver::abbreviate(const syntax::identifier& name, typed::expression meaning, scope& in) {
  symbol argument{.kind = symbol::role::argument, .name = name.name, .where = name.where};
  argument.initial = std::move(meaning);
  define(std::move(argument), in);
}

void resolver::count_expansion(std::size_t nodes, const position& where) {
  constexpr std::size_t max_expanded = 1'000'000;
  expanded_ += nodes;
  if (expanded_ > max_expanded)
    where.refuse("the definitions expand to more than the limit of {} operations", max_expanded);
}

typed::expression resolver::argument_value(const symbol& argument, const position& where) {
  typed::expression value = *argument.initial;
  if (value.kind == form::literal || value.kind == form::real_literal)
    value.where = where;
  else
    typed::for_each_node(value, [&](const typed::expression&) { count_expansion(1, where); });
  return value;
}

typed::expression resolver::expand(const symbol& defined, std::span<const syntax::expression> arguments,
                                   const position& where, const scope& in) {
  const definition& meant = definitions_.at(&defined);
  const std::vector<syntax::variable>& formals = meant.written->variables;
  if (formals.size() != arguments.size())
    where.refuse("'{}' takes {}", defined.name, counted(std::ssize(formals), "argument"));
  scope inner{meant.sees};
  for (std::size_t k = 0; k < formals.size(); ++k)
    abbreviate({formals[k].name, formals[k].where}, expression(arguments[k], in), inner);
  ++open_definitions_;
  typed::expression body = expression(meant.written->expressions[0], inner);
  --open_definitions_;
  return body;
}

} // namespace tdmacheck::language::detail
