#include "language/resolver/resolver.hpp"

#include "language/resolver/doubles.hpp"

#include <algorithm>

namespace tdmacheck::language::detail {

using typed::expression;
using typed::type;
using form = type::form;

namespace {

/// UPPAAL ranks channels by what their edges may do, and a parameter takes any channel of its rank or above.
enum class capability : std::uint8_t { urgent, broadcast, plain };

capability capability_of(const type& channel) {
  if (channel.urgent)
    return capability::urgent;
  if (channel.broadcast)
    return capability::broadcast;
  return capability::plain;
}

bool can_refer_to(const type& parameter, const type& argument) {
  if (parameter.kind == form::channel && argument.kind == form::channel)
    return capability_of(argument) >= capability_of(parameter);
  return same_shape(parameter, argument);
}

} // namespace

std::string_view describe(const expression& e) {
  switch (e.of->kind) {
  case form::integer: return "an integer";
  case form::boolean: return "a boolean";
  case form::clock:
  case form::time: return "a clock";
  case form::channel: return "a channel";
  case form::array: return "an array";
  case form::record: return "a struct";
  case form::nothing: return "a call without a result";
  case form::real: return "a floating-point value";
  case form::text: return "a string";
  case form::process: return "a process";
  case form::type_name: return "a type";
  case form::callable: break;
  }
  return e.named->kind == symbol::role::process ? "a process" : "a function";
}

void require_number(const expression& e) {
  if (!e.of->is_number())
    e.where.refuse("expected an integer or a boolean, but this is {}", describe(e));
}

void require_quantity(const expression& e) {
  if (!e.of->is_time() && e.of->kind != form::real)
    require_number(e);
}

bool same_shape(const type& a, const type& b) {
  if (a.is_number())
    return b.is_number();
  if (a.kind != b.kind || a.urgent != b.urgent || a.broadcast != b.broadcast)
    return false;
  if (a.kind == form::array)
    return same_shape(*a.element, *b.element);
  return &a == &b || std::ranges::equal(a.fields, b.fields, [](const type::field& x, const type::field& y) {
    return same_shape(*x.of, *y.of);
  });
}

expression converted(expression value, const type& target) {
  if (target.kind == form::real)
    return as_double(std::move(value));
  if (target.kind == form::clock && is_double(value))
    return as_clock_value(std::move(value));
  if (target.kind == form::text) {
    if (value.of->kind != form::text)
      value.where.refuse("expected a string, but this is {}", describe(value));
    return value;
  }
  if (target.is_aggregate()) {
    if (!same_shape(target, *value.of))
      value.where.refuse("the two sides have different types");
    return value;
  }
  if (value.of->is_time())
    value.where.refuse(
        "assigning the value of a clock is not supported, except to another clock in an update");
  if (!target.is_number() && target.kind != form::clock)
    value.where.refuse("a channel, or an array of clocks or channels, cannot be given a value");
  require_number(value);
  if (target.kind != form::boolean || value.of->kind == form::boolean)
    return value;
  const position where = value.where;
  return typed::make(expression::form::truth, typed::basic_type(form::boolean), where,
                     syntax::list(std::move(value)));
}

expression passed(expression argument, const symbol& parameter) {
  const bool takes_a_copy = parameter.read_only && !argument.is_place;
  if (!parameter.is_reference || takes_a_copy)
    return converted(std::move(argument), *parameter.of);
  if (!can_refer_to(*parameter.of, *argument.of) || (!parameter.read_only && !argument.is_writable))
    argument.where.refuse("the reference parameter '{}' needs a variable of its own type", parameter.name);
  return argument;
}

void require_usable(const symbol& named) {
  if (!named.refusal.empty())
    throw input_error("{}", named.refusal);
}

expression name_of(const symbol& named, const position& where) {
  require_usable(named);
  using role = symbol::role;
  expression result{.kind = expression::form::name, .of = named.of, .where = where, .named = &named};
  if (named.kind == role::type)
    result.of = typed::basic_type(form::type_name);
  if (named.kind == role::function || named.kind == role::process || named.kind == role::built_in)
    result.of = typed::basic_type(form::callable);
  result.is_place = named.kind == role::variable || named.kind == role::local || named.kind == role::constant;
  result.is_writable = result.is_place && !named.read_only;
  result.reads_state = named.kind == role::variable;
  return result;
}

} // namespace tdmacheck::language::detail
