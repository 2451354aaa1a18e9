#include "language/resolver/resolver.hpp"

#include "language/resolver/doubles.hpp"
#include "language/written_doubles.hpp"

#include <algorithm>
#include <bit>

namespace tdmacheck::language::detail {
namespace {

using syntax::list;
using syntax::op;
using typed::basic_type;
using form = typed::expression::form;
using type_form = typed::type::form;

const typed::type* type_of_arithmetic(std::span<const typed::expression> operands) {
  std::ranges::for_each(operands, require_quantity);
  const bool timed = std::ranges::any_of(operands, [](const auto& e) { return e.of->is_time(); });
  return basic_type(timed ? type_form::time : type_form::integer);
}

typed::expression arithmetic(op operation, const position& where, typed::expression left,
                             typed::expression right) {
  std::vector<typed::expression> operands = list(std::move(left), std::move(right));
  if (std::ranges::any_of(operands, is_double))
    return math_call(name_on_doubles(operation, where), where, std::move(operands));
  const typed::type* of = type_of_arithmetic(operands);
  typed::expression result = typed::make(form::arithmetic, of, where, std::move(operands));
  result.operation = operation;
  return result;
}

typed::expression logical(form kind, const position& where, std::vector<typed::expression> operands) {
  std::ranges::for_each(operands, require_number);
  return typed::make(kind, basic_type(type_form::boolean), where, std::move(operands));
}

typed::expression negated(const position& where, typed::expression operand) {
  if (is_double(operand)) // 0 - x would lose the sign of a zero.
    return math_call("unary -", where, list(std::move(operand)));
  return arithmetic(op::subtract, where, typed::literal(0, where), std::move(operand));
}

typed::expression part_of(form kind, const typed::type* of, const position& where,
                          std::vector<typed::expression> operands) {
  typed::expression part = typed::make(kind, of, where, std::move(operands));
  part.is_place = part.operands[0].is_place;
  part.is_writable = part.operands[0].is_writable;
  return part;
}

typed::expression member_of_process(typed::expression process, const syntax::expression& written) {
  const scope& members = process.named->maker->body->members;
  auto found = members.names.find(written.name);
  // A location without a name is shown as "(id0)", and UPPAAL calls it _id0.
  if (found == members.names.end() && written.name.starts_with('_'))
    found = members.names.find("(" + written.name.substr(1) + ")");
  if (found == members.names.end())
    written.where.refuse("the process has no location or variable '{}'", written.name);
  const symbol& named = *found->second;
  if (named.kind == symbol::role::location) {
    typed::expression at = typed::make(form::at_location, basic_type(type_form::boolean), written.where,
                                       list(std::move(process)));
    at.value = named.number;
    at.reads_state = true;
    return at;
  }
  typed::expression result = name_of(named, written.where);
  result.reads_state |= process.reads_state;
  result.has_effects = process.has_effects;
  result.depth = process.depth + 1;
  result.operands.push_back(std::move(process));
  return result;
}

} // namespace

typed::expression resolver::number(const syntax::expression& written, const scope& in) {
  typed::expression result = expression(written, in);
  require_number(result);
  return result;
}

typed::expression resolver::name(const syntax::expression& written, const scope& in) {
  const symbol& named = lookup(written.name, written.where, in);
  if (named.kind == symbol::role::definition)
    return expand(named, {}, written.where, in);
  if (named.kind == symbol::role::argument)
    return argument_value(named, written.where);
  typed::expression result = name_of(named, written.where);
  if (function_ != nullptr)
    function_->reads_state |= result.reads_state;
  return result;
}

typed::expression resolver::element(const syntax::expression& written, const scope& in) {
  typed::expression array = expression(written.operands[0], in);
  if (array.of->kind != type_form::array)
    written.where.refuse("only an array can be indexed");
  const typed::type* of = array.of->element;
  typed::expression index = number(written.operands[1], in);
  return part_of(form::element, of, written.where, list(std::move(array), std::move(index)));
}

typed::expression resolver::member(const syntax::expression& written, const scope& in) {
  typed::expression whole = expression(written.operands[0], in);
  if (sees_processes && whole.of->kind == type_form::callable && whole.named->maker != nullptr) {
    const position where = whole.where;
    whole = process_of(list(std::move(whole)), where);
  }
  if (whole.kind == form::process)
    return member_of_process(std::move(whole), written);
  if (whole.of->kind != type_form::record)
    written.where.refuse("'.{}' needs a struct, or in a query a process of the system", written.name);
  const std::vector<typed::type::field>& fields = whole.of->fields;
  const auto found = std::ranges::find(fields, written.name, &typed::type::field::name);
  if (found == fields.end())
    written.where.refuse("the struct has no field '{}'", written.name);
  typed::expression result = part_of(form::field, found->of, written.where, list(std::move(whole)));
  result.value = found - fields.begin();
  return result;
}

typed::expression resolver::comparison(const syntax::expression& written, const scope& in) {
  const bool states_a_rate = written.kind == op::equal && written.operands[0].kind == op::rate;
  const syntax::expression& left = states_a_rate ? written.operands[0].operands[0] : written.operands[0];
  std::vector<typed::expression> sides = list(expression(left, in));
  sides.push_back(expression(written.operands[1], in));
  if (states_a_rate) {
    if (sides[0].of->kind != type_form::clock && !is_double(sides[0]))
      left.where.refuse("only a clock has a rate");
    if (sides[0].has_effects || sides[1].has_effects)
      written.where.refuse("a rate may not have side effects");
    return typed::make(form::rate, basic_type(type_form::boolean), left.where, std::move(sides));
  }
  const bool tests_equality = written.kind == op::equal || written.kind == op::not_equal;
  if (tests_equality && sides[0].of->is_aggregate() && sides[1].of->is_aggregate()) {
    if (!same_shape(*sides[0].of, *sides[1].of))
      written.where.refuse("the two sides have different types");
    if (sides[0].of->holds_real())
      written.where.refuse("comparing whole arrays or structs with doubles in them is not supported");
  } else if (std::ranges::any_of(sides, is_double)) {
    return math_call(name_on_doubles(written.kind, written.where), written.where, std::move(sides));
  } else {
    std::ranges::for_each(sides, require_quantity);
  }
  const typed::type* of = basic_type(type_form::boolean);
  typed::expression result = typed::make(form::comparison, of, written.where, std::move(sides));
  result.operation = written.kind;
  return result;
}

typed::expression resolver::logic(const syntax::expression& written, const scope& in) {
  const position& where = written.where;
  typed::expression left = expression(written.operands[0], in);
  if (written.kind == op::logical_not)
    return logical(form::negation, where, list(std::move(left)));
  typed::expression right = expression(written.operands[1], in);
  if (written.kind == op::logical_xor) {
    left = logical(form::truth, where, list(std::move(left)));
    right = logical(form::truth, where, list(std::move(right)));
    typed::expression differ = logical(form::comparison, where, list(std::move(left), std::move(right)));
    differ.operation = op::not_equal;
    return differ;
  }
  if (written.kind == op::imply)
    left = logical(form::negation, where, list(std::move(left)));
  const form kind = written.kind == op::logical_and ? form::conjunction : form::disjunction;
  return logical(kind, where, list(std::move(left), std::move(right)));
}

typed::expression resolver::conditional(const syntax::expression& written, const scope& in) {
  std::vector<typed::expression> parts;
  parts.reserve(written.operands.size());
  for (const syntax::expression& operand : written.operands)
    parts.push_back(expression(operand, in));
  require_number(parts[0]);
  typed::expression& then = parts[1];
  typed::expression& otherwise = parts[2];
  if (is_double(then) || is_double(otherwise)) {
    then = as_double(std::move(then));
    otherwise = as_double(std::move(otherwise));
  }

  const bool alike = then.of->kind == otherwise.of->kind && same_shape(*then.of, *otherwise.of);
  const bool is_place = alike && then.is_place && otherwise.is_place;
  const bool is_writable = is_place && then.is_writable && otherwise.is_writable;
  const bool keeps_type =
      is_place || is_double(then) ||
      (alike && (then.of->kind == type_form::nothing || then.of->kind == type_form::boolean));
  const typed::type* of = keeps_type ? then.of : type_of_arithmetic(parts);
  typed::expression result = typed::make(form::conditional, of, written.where, std::move(parts));
  result.is_place = is_place;
  result.is_writable = is_writable;
  return result;
}

typed::expression resolver::assignment(const syntax::expression& written, const scope& in) {
  typed::expression target = expression(written.operands[0], in);
  typed::expression value = expression(written.operands[1], in);
  const typed::type& stored = *target.of;
  if (!target.is_writable)
    written.where.refuse("only a variable can be assigned to");
  if (value.kind == form::assign && value.operands[0].of->is_aggregate()) // As in `s = t = u`.
    value.of = value.operands[0].of;
  form kind = form::assign;
  const bool copies_a_clock =
      written.kind == op::assign && stored.kind == type_form::clock && value.of->is_time();
  if (copies_a_clock) {
    require_quantity(value);
  } else if (written.kind == op::assign) {
    value = converted(std::move(value), stored);
  } else if (stored.is_scalar()) {
    if (is_double(target))
      value = as_double(std::move(value));
    else
      require_number(value);
    kind = written.kind == op::modify ? form::modify : form::modify_after;
  } else {
    written.where.refuse("only an integer variable can be changed in this way");
  }

  const symbol* root = typed::root_of(target);
  const bool stays_in_function = root != nullptr && root->kind == symbol::role::local && !root->is_reference;
  const bool is_left_out = is_double_of_state(target);
  if (function_ != nullptr && !is_left_out && !stays_in_function)
    function_->has_effects = true;
  type_form yields = type_form::integer;
  if (stored.kind == type_form::real)
    yields = type_form::real;
  else if (stored.is_aggregate() || copies_a_clock)
    yields = type_form::nothing;
  typed::expression result =
      typed::make(kind, basic_type(yields), written.where, list(std::move(target), std::move(value)));
  result.operation = written.modifier;
  if (kind != form::assign && is_double(result))
    result.value = find_math_function(name_on_doubles(written.modifier, written.where)).value();
  result.has_effects |= !is_left_out;
  return result;
}

typed::expression resolver::sequence(const syntax::expression& written, const scope& in) {
  std::vector<typed::expression> steps;
  steps.reserve(written.operands.size());
  for (const syntax::expression& part : written.operands)
    steps.push_back(expression(part, in));
  return typed::make(form::sequence, basic_type(type_form::nothing), written.where, std::move(steps));
}

typed::expression resolver::quantifier(const syntax::expression& written, const scope& in) {
  scope inner{&in};
  std::vector<const symbol*> bound = bind(written.bound, inner);
  std::vector<typed::expression> body = list(expression(written.operands[0], inner));
  const typed::type* total = body[0].of;
  if (!is_double(body[0])) {
    require_number(body[0]);
    total = basic_type(type_form::integer);
  }
  typed::expression result =
      written.kind == op::sum
          ? typed::make(form::sum, total, written.where, std::move(body))
          : logical(written.kind == op::forall ? form::forall : form::exists, written.where, std::move(body));
  for (const symbol* variable : bound)
    if (const auto& values = variable->of->values)
      result.reads_state |= values->low.reads_state || values->high.reads_state;
  result.bound = std::move(bound);
  return result;
}

typed::expression resolver::by_form(const syntax::expression& written, const scope& in) {
  const position& where = written.where;
  switch (written.kind) {
  case op::literal: return typed::literal(written.value, where);
  case op::real: return real_literal(std::bit_cast<double>(written.value), where);
  case op::text: return typed::make(form::literal, basic_type(type_form::text), where);
  case op::foreign: {
    typed::expression code = typed::make(form::foreign, basic_type(type_form::nothing), where);
    code.has_effects = true;
    function_->has_effects = true;
    return code;
  }
  case op::name: return name(written, in);
  case op::type: where.refuse("a type cannot stand here");
  case op::field_value:
  case op::list: where.refuse("a list in braces can only initialise an array or a struct");
  case op::rate: where.refuse("a clock's rate can only be given as in x' == 0");
  case op::deadlock: {
    if (!sees_processes)
      where.refuse("'deadlock' can only stand in a query");
    typed::expression stuck = typed::make(form::deadlock, basic_type(type_form::boolean), where);
    stuck.reads_state = true;
    return stuck;
  }
  case op::index: return element(written, in);
  case op::member: return member(written, in);
  case op::call: return call(written, in);
  case op::less:
  case op::less_equal:
  case op::equal:
  case op::not_equal:
  case op::greater_equal:
  case op::greater: return comparison(written, in);
  case op::logical_not:
  case op::logical_and:
  case op::logical_or:
  case op::logical_xor:
  case op::imply: return logic(written, in);
  case op::conditional: return conditional(written, in);
  case op::assign:
  case op::modify:
  case op::modify_after: return assignment(written, in);
  case op::comma: return sequence(written, in);
  case op::forall:
  case op::exists:
  case op::sum: return quantifier(written, in);
  case op::negate: return negated(where, expression(written.operands[0], in));
  case op::bit_not: // In two's complement, ~x is -1 - x.
    return arithmetic(op::subtract, where, typed::literal(-1, where), number(written.operands[0], in));
  default: {
    typed::expression left = expression(written.operands[0], in);
    return arithmetic(written.kind, where, std::move(left), expression(written.operands[1], in));
  }
  }
}

typed::expression resolver::expression(const syntax::expression& written, const scope& in) {
  // The readers bound the depth of the syntax, but a definition puts one tree into another.
  if (depth_ > 2 * syntax::max_depth)
    written.where.refuse("this nests deeper than the limit of {} levels", syntax::max_depth);
  if (open_definitions_ != 0)
    count_expansion(1, written.where);
  ++depth_;
  typed::expression result = by_form(written, in);
  --depth_;
  return result;
}

} // namespace tdmacheck::language::detail
