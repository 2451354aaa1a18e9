#include "language/resolver/resolver.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::language::detail {
namespace {

using type_form = typed::type::form;
using statement_form = typed::statement::form;

void check_storage(const symbol& variable) {
  const type_form leaf = variable.of->leaf().kind;
  if (leaf == type_form::nothing)
    variable.where.refuse("a variable cannot be void");
  if (leaf == type_form::text && variable.kind == symbol::role::variable)
    variable.where.refuse("a string must be a constant");
  const bool is_shared = variable.kind == symbol::role::variable || variable.is_reference;
  if ((leaf == type_form::clock || leaf == type_form::channel) && !is_shared)
    variable.where.refuse("a clock or channel cannot be constant, local to a function or passed by value");
}

/// UPPAAL calls these by itself before it verifies. Its manual leaves open in which order, and which of their
/// changes last.
bool is_hook(std::string_view name) { return name == "__ON_CONSTRUCT__" || name == "__ON_BEGIN__"; }

void check_hook(const symbol& function) {
  if (is_hook(function.name) && function.code->has_effects)
    function.where.refuse("the hook {} changes the state, which is not supported; give the variables their "
                          "values where they are declared",
                          function.name);
}

/// The values of a list in the order of the fields or elements. One without a name follows the one before it.
std::vector<const syntax::expression*> in_order(const syntax::expression& list, const typed::type& of) {
  std::vector<const syntax::expression*> values(list.operands.size());
  std::size_t next = 0;
  for (const syntax::expression& item : list.operands) {
    const syntax::expression* value = &item;
    if (item.kind == syntax::op::field_value) {
      const auto field = std::ranges::find(of.fields, item.name, &typed::type::field::name);
      if (field == of.fields.end())
        item.where.refuse("the type has no field '{}'", item.name);
      next = static_cast<std::size_t>(field - of.fields.begin());
      value = &item.operands.front();
    }
    if (next == values.size())
      item.where.refuse("the struct has no further field for this value");
    if (values[next] != nullptr)
      item.where.refuse("the field '{}' has a value already", of.fields[next].name);
    values[next++] = value;
  }
  return values;
}

statement_form form_of_control(syntax::statement::form written) {
  switch (written) {
  case syntax::statement::form::branch: return statement_form::branch;
  case syntax::statement::form::while_loop: return statement_form::while_loop;
  case syntax::statement::form::do_loop: return statement_form::do_loop;
  default: assert(written == syntax::statement::form::for_loop); return statement_form::for_loop;
  }
}

} // namespace

typed::expression resolver::initial_value(const syntax::expression& written, const typed::type& of,
                                          const scope& in) {
  if (written.kind != syntax::op::list)
    return converted(expression(written, in), of);
  if (of.kind != type_form::array && written.operands.size() != of.fields.size())
    written.where.refuse("the list has {} values where the type has {}", written.operands.size(),
                         of.fields.size());
  std::vector<typed::expression> parts;
  parts.reserve(written.operands.size());
  for (const syntax::expression* part : in_order(written, of)) {
    const typed::type* expected = of.kind == type_form::array ? of.element : of.fields[parts.size()].of;
    parts.push_back(initial_value(*part, *expected, in));
  }
  return typed::make(typed::expression::form::list, &of, written.where, std::move(parts));
}

const symbol* resolver::declare_variable(const syntax::variable& declared, symbol::role role, scope& in) {
  symbol variable{.kind = role,
                  .name = declared.name,
                  .where = declared.where,
                  .read_only = is_constant(declared.of, in),
                  .is_reference = declared.reference,
                  .is_meta = is_meta(declared.of, in)};
  variable.of = type_of(declared, in);
  check_storage(variable);
  if (declared.initialiser) {
    if (variable.of->leaf().kind == type_form::clock)
      declared.where.refuse("a clock starts at 0; an initial value is not supported");
    variable.initial = initial_value(*declared.initialiser, *variable.of, in);
    variable.initial_text = declared.initialiser_text;
  }
  return define(std::move(variable), in);
}

const symbol* resolver::declare_function(const syntax::declaration& declared, scope& in) {
  const syntax::variable& subject = declared.subject;
  typed::function& code = nodes_.functions.emplace_back();
  scope inner{&in};
  for (const syntax::variable& parameter : declared.parameters)
    code.parameters.push_back(declare_variable(parameter, symbol::role::local, inner));
  symbol function{
      .kind = symbol::role::function, .name = subject.name, .where = subject.where, .code = &code};
  function.of = type_of(subject, in);
  if (function.of->kind != type_form::nothing)
    check_storage(function);

  function_ = &code;
  result_type_ = function.of;
  code.body = statement(declared.body, inner);
  function_ = nullptr;
  check_hook(function);
  // Defined only now, so that it cannot call itself.
  return define(std::move(function), in);
}

void resolver::declare_for_later(const syntax::declaration& declared, scope& in, typed::declarations& out) {
  const syntax::variable& subject = declared.subject;
  const bool is_type = declared.kind == syntax::declaration::form::type;
  try {
    if (is_type)
      out.symbols.push_back(declare_type(subject, in));
    else
      out.symbols.push_back(declare_function(declared, in));
  } catch (const input_error& error) {
    if (is_hook(subject.name))
      throw;
    function_ = nullptr;
    depth_ = 0;
    define({.kind = is_type ? symbol::role::type : symbol::role::function,
            .name = subject.name,
            .where = subject.where,
            .of = typed::basic_type(type_form::nothing),
            .refusal = error.what()},
           in);
  }
}

typed::priority_order resolver::priorities(const syntax::declaration& declared, const scope& in) {
  typed::priority_order order{.where = declared.expressions[0].where};
  for (const syntax::expression& level : declared.expressions) {
    std::vector<typed::expression> channels;
    for (const syntax::expression& listed : level.operands) {
      if (listed.kind == syntax::op::literal) { // The grammar's form of `default`.
        order.default_level = order.levels.size();
        continue;
      }
      channels.push_back(expression(listed, in));
      if (channels.back().of->leaf().kind != type_form::channel)
        listed.where.refuse("only a channel can have a priority here");
    }
    order.levels.push_back(std::move(channels));
  }
  return order;
}

void resolver::declare(const syntax::declaration& declared, scope& in, typed::declarations& out) {
  using form = syntax::declaration::form;
  const syntax::variable& subject = declared.subject;
  switch (declared.kind) {
  case form::variable: {
    const symbol::role role = is_constant(subject.of, in) ? symbol::role::constant : symbol::role::variable;
    out.symbols.push_back(declare_variable(subject, role, in));
    break;
  }
  case form::type:
  case form::function: declare_for_later(declared, in, out); break;
  case form::priorities: out.priorities.push_back(priorities(declared, in)); break;
  case form::process:
  case form::instance: throw std::logic_error("a process is declared among variables");
  }
}

typed::statement resolver::leave(const syntax::statement& written, const scope& in) {
  assert(function_ != nullptr);
  if (written.expressions.empty() != (result_type_->kind == type_form::nothing))
    written.where.refuse("a function returns a value exactly if it is not void");
  typed::statement result{.kind = statement_form::leave, .where = written.where};
  if (!written.expressions.empty())
    result.expressions.push_back(converted(expression(written.expressions[0], in), *result_type_));
  return result;
}

typed::statement resolver::statement(const syntax::statement& written, scope& in) {
  using form = syntax::statement::form;
  typed::statement result{.where = written.where};
  scope inner{&in};
  switch (written.kind) {
  case form::leave: return leave(written, in);
  case form::evaluate:
    result.kind = statement_form::evaluate;
    result.expressions.push_back(expression(written.expressions[0], in));
    return result;
  case form::block:
    for (const syntax::statement& part : written.body)
      result.body.push_back(statement(part, inner));
    return result;
  case form::declare:
  case form::define_type:
    result.kind = statement_form::declare;
    for (const syntax::variable& declared : written.variables)
      result.declared.push_back(written.kind == form::declare
                                    ? declare_variable(declared, symbol::role::local, in)
                                    : declare_type(declared, in));
    return result;
  case form::for_each:
    result.kind = statement_form::for_each;
    result.declared = bind(written.variables, inner);
    result.body.push_back(statement(written.body[0], inner));
    return result;
  default: break;
  }
  result.kind = form_of_control(written.kind);
  for (const syntax::expression& part : written.expressions)
    result.expressions.push_back(expression(part, in));
  require_number(result.expressions[written.kind == form::for_loop ? 1 : 0]);
  for (const syntax::statement& arm : written.body) {
    scope own{&in};
    result.body.push_back(statement(arm, own));
  }
  return result;
}

} // namespace tdmacheck::language::detail
