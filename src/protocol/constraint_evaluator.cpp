#include "protocol/constraint_evaluator.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <ranges>

namespace tdmacheck::protocol {
namespace {

namespace typed = language::typed;
using language::position;
using language::syntax::op;
using form = typed::expression::form;

[[noreturn]] void refuse_overflow(const position& where) {
  where.refuse("an overflow: the value does not fit in 128 bits");
}

wide product(wide a, wide b, const position& where) {
  wide result = 0;
  if (__builtin_mul_overflow(a, b, &result))
    refuse_overflow(where);
  return result;
}

/// By squaring.
wide power(wide base, wide exponent, const position& where) {
  if (exponent < 0)
    where.refuse("the exponent or shift is negative");
  wide result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1)
      result = product(result, base, where);
    if (exponent > 1)
      base = product(base, base, where);
  }
  return result;
}

wide apply(op operation, wide a, wide b, const position& where) {
  constexpr wide widest_shift = 127;
  wide result = 0;
  switch (operation) {
  case op::add:
    if (__builtin_add_overflow(a, b, &result))
      refuse_overflow(where);
    return result;
  case op::subtract:
    if (__builtin_sub_overflow(a, b, &result))
      refuse_overflow(where);
    return result;
  case op::multiply: return product(a, b, where);
  case op::divide:
  case op::remainder:
    if (b == 0)
      where.refuse("a division by zero");
    if (b == -1) // The one divisor with which a quotient can overflow.
      return operation == op::divide ? product(a, b, where) : 0;
    return operation == op::divide ? a / b : a % b;
  case op::power: return power(a, b, where);
  case op::shift_left: return product(a, power(2, b, where), where);
  case op::shift_right:
    if (b < 0)
      where.refuse("the shift is negative");
    return a >> std::min(b, widest_shift);
  case op::minimum: return std::min(a, b);
  case op::maximum: return std::max(a, b);
  case op::bit_and: return a & b;
  case op::bit_or: return a | b;
  case op::bit_xor: return a ^ b;
  case op::less: return a < b;
  case op::less_equal: return a <= b;
  case op::equal: return a == b;
  case op::not_equal: return a != b;
  case op::greater_equal: return a >= b;
  case op::greater: return a > b;
  default: where.refuse("a constraint cannot use this operation");
  }
}

} // namespace

constraint_evaluator::constraint_evaluator(const constant_values& given) : given_(given) {
  constexpr std::size_t usual_constants = 8;
  constants_.reserve(usual_constants);
}

wide constraint_evaluator::value(const expression& e) {
  switch (e.kind) {
  case form::literal: return e.value;
  case form::name:
    if (!e.of->is_number())
      e.where.refuse("a constraint can use an array or a struct only part by part");
    for (const binding& local : std::views::reverse(locals_))
      if (local.named == e.named)
        return local.value;
    return value(*e.named);
  case form::element:
  case form::field:
    if (!e.of->is_number())
      e.where.refuse("a constraint can use an array or a struct only part by part");
    return cell_of(e, 0);
  case form::arithmetic:
  case form::comparison: {
    const wide left = value(e.operands[0]);
    return apply(e.operation, left, value(e.operands[1]), e.where);
  }
  case form::absolute: {
    const wide number = value(e.operands[0]);
    return std::max(number, product(number, -1, e.where));
  }
  case form::truth: return value(e.operands[0]) != 0;
  case form::negation: return value(e.operands[0]) == 0;
  case form::conjunction: return value(e.operands[0]) != 0 && value(e.operands[1]) != 0;
  case form::disjunction: return value(e.operands[0]) != 0 || value(e.operands[1]) != 0;
  case form::conditional: return value(e.operands[value(e.operands[0]) != 0 ? 1 : 2]);
  case form::forall:
  case form::exists:
  case form::sum: return quantified(e, 0);
  case form::call: return call(e);
  case form::assign:
  case form::modify:
  case form::modify_after: return assign(e);
  case form::sequence: {
    wide last = 0;
    for (const expression& operand : e.operands)
      last = value(operand);
    return last;
  }
  default: e.where.refuse("a constraint cannot use this");
  }
}

wide constraint_evaluator::value(const symbol& constant) {
  for (const binding& known : constants_)
    if (known.named == &constant)
      return known.value;
  const wide number = cell_of(constant, 0);
  constants_.push_back({.named = &constant, .value = number});
  return number;
}

bool constraint_evaluator::compare(const expression& comparison, wide left, wide right) {
  assert(comparison.kind == form::comparison);
  return apply(comparison.operation, left, right, comparison.where) != 0;
}

constraint_evaluator::bounds constraint_evaluator::bounds_of(const type& domain) {
  assert(domain.is_domain());
  if (!domain.values)
    return {.low = 0, .high = 1};
  return {.low = value(domain.values->low), .high = value(domain.values->high)};
}

wide constraint_evaluator::cells_in(const type& of) {
  if (of.kind == type::form::array) {
    const bounds indices = bounds_of(*of.index);
    return product(indices.high - indices.low + 1, cells_in(*of.element), of.where);
  }
  if (of.kind != type::form::record)
    return 1;
  wide cells = 0;
  for (const type::field& each : of.fields)
    cells += cells_in(*each.of);
  return cells;
}

wide constraint_evaluator::cell_of(const symbol& constant, wide cell) {
  if (constant.kind != symbol::role::constant || constant.owner != nullptr)
    constant.where.refuse("a constraint cannot use '{}', which is no global constant", constant.name);
  if (const std::optional<std::int64_t> set = given_.at(constant.name, static_cast<std::size_t>(cell)))
    return *set;
  if (!constant.initial)
    constant.where.refuse("'{}' has no value", constant.name);
  return cell_of(*constant.initial, cell);
}

wide constraint_evaluator::cell_of(const expression& aggregate, wide cell) {
  const std::vector<expression>& parts = aggregate.operands;
  switch (aggregate.kind) {
  case form::element: {
    const bounds indices = bounds_of(*parts[0].of->index);
    const wide index = value(parts[1]);
    if (index < indices.low || index > indices.high)
      aggregate.where.refuse("the index {} is not from {} to {}", index, indices.low, indices.high);
    return cell_of(parts[0], (index - indices.low) * cells_in(*aggregate.of) + cell);
  }
  case form::field:
    for (const type::field& earlier : std::views::take(parts[0].of->fields, aggregate.value))
      cell += cells_in(*earlier.of);
    return cell_of(parts[0], cell);
  case form::list:
    for (const expression& part : parts) {
      const wide cells = cells_in(*part.of);
      if (cell < cells)
        return cell_of(part, cell);
      cell -= cells;
    }
    aggregate.where.refuse("the list is too short");
  case form::conditional: return cell_of(parts[value(parts[0]) != 0 ? 1 : 2], cell);
  default:
    if (aggregate.kind == form::name && !aggregate.of->is_number())
      return cell_of(*aggregate.named, cell);
    return value(aggregate);
  }
}

void constraint_evaluator::count_round(const position& where) {
  constexpr std::int64_t most_rounds = 1'000'000'000;
  if (++rounds_ > most_rounds)
    where.refuse("the loops and quantifiers pass the limit of {} rounds", with_thousands(most_rounds));
}

wide constraint_evaluator::quantified(const expression& e, std::size_t first_unbound) {
  if (first_unbound == e.bound.size())
    return value(e.operands[0]);
  const symbol* variable = e.bound[first_unbound];
  const bounds range = bounds_of(*variable->of);
  wide total = 0;
  for (wide each = range.low; each <= range.high; each = apply(op::add, each, 1, e.where)) {
    count_round(e.where);
    locals_.push_back({.named = variable, .value = each});
    const wide inner = quantified(e, first_unbound + 1);
    locals_.pop_back();
    if (e.kind == form::forall && inner == 0)
      return 0;
    if (e.kind == form::exists && inner != 0)
      return 1;
    if (e.kind == form::sum)
      total = apply(op::add, total, inner, e.where);
  }
  return e.kind == form::forall ? 1 : total;
}

wide constraint_evaluator::within_range(wide number, const type& of, const position& where) {
  if (!of.values)
    return number;
  const bounds range = bounds_of(of);
  if (number < range.low || number > range.high)
    where.refuse("the value {} is not from {} to {}", number, range.low, range.high);
  return number;
}

void constraint_evaluator::declare(const symbol& local, wide number) {
  if (!local.of->is_number() || (local.is_reference && !local.read_only))
    local.where.refuse("a function in a constraint can have only plain numbers as parameters and variables");
  locals_.push_back({.named = &local, .value = number});
}

wide constraint_evaluator::call(const expression& e) {
  const symbol& called = *e.operands[0].named;
  const std::vector<const symbol*>& parameters = called.code->parameters;
  assert(e.operands.size() == parameters.size() + 1);
  std::vector<wide> arguments;
  arguments.reserve(parameters.size());
  for (std::size_t k = 0; k < parameters.size(); ++k)
    arguments.push_back(within_range(value(e.operands[k + 1]), *parameters[k]->of, e.where));
  const std::size_t outer = locals_.size();
  for (std::size_t k = 0; k < parameters.size(); ++k)
    declare(*parameters[k], arguments[k]);
  const std::optional<wide> result = run(called.code->body);
  locals_.resize(outer);
  if (!result && called.of->kind != type::form::nothing)
    e.where.refuse("'{}' ends without a value", called.name);
  return within_range(result.value_or(0), *called.of, e.where);
}

wide constraint_evaluator::assign(const expression& e) {
  const expression& target = e.operands[0];
  wide number = value(e.operands[1]);
  const wide old = value(target);
  if (e.kind != form::assign)
    number = apply(e.operation, old, number, e.where);
  if (target.of->kind == type::form::boolean)
    number = number != 0;
  within_range(number, *target.of, e.where);
  const auto innermost_first = std::views::reverse(locals_);
  const auto local = std::ranges::find(innermost_first, target.named, &binding::named);
  if (local == innermost_first.end())
    e.where.refuse("a constraint can assign only to a function's own variables");
  local->value = number;
  return e.kind == form::modify_after ? old : number;
}

std::optional<wide> constraint_evaluator::run_all(const std::vector<statement>& body) {
  const std::size_t outer = locals_.size();
  std::optional<wide> result;
  for (auto each = body.begin(); each != body.end() && !result; ++each)
    result = run(*each);
  locals_.resize(outer);
  return result;
}

std::optional<wide> constraint_evaluator::run_loop(const statement& s) {
  const bool is_for = s.kind == statement::form::for_loop;
  const expression& condition = s.expressions[is_for ? 1 : 0];
  if (is_for)
    value(s.expressions[0]);
  for (bool goes_on = s.kind == statement::form::do_loop || value(condition) != 0; goes_on;
       goes_on = value(condition) != 0) {
    count_round(s.where);
    if (const std::optional<wide> result = run_all(s.body))
      return result;
    if (is_for)
      value(s.expressions[2]);
  }
  return std::nullopt;
}

std::optional<wide> constraint_evaluator::run_for_each(const statement& s) {
  const bounds range = bounds_of(*s.declared[0]->of);
  std::optional<wide> result;
  for (wide each = range.low; each <= range.high && !result; each = apply(op::add, each, 1, s.where)) {
    count_round(s.where);
    declare(*s.declared[0], each);
    result = run_all(s.body);
    locals_.pop_back();
  }
  return result;
}

std::optional<wide> constraint_evaluator::run(const statement& s) {
  switch (s.kind) {
  case statement::form::block: return run_all(s.body);
  case statement::form::evaluate:
    for (const expression& each : s.expressions)
      value(each);
    break;
  case statement::form::declare:
    for (const symbol* local : s.declared) {
      if (local->kind == symbol::role::type)
        continue;
      declare(*local, within_range(value(typed::initial_value_of(*local)), *local->of, local->where));
    }
    break;
  case statement::form::branch:
    if (value(s.expressions[0]) != 0)
      return run(s.body[0]);
    if (s.body.size() > 1)
      return run(s.body[1]);
    break;
  case statement::form::while_loop:
  case statement::form::do_loop:
  case statement::form::for_loop: return run_loop(s);
  case statement::form::for_each: return run_for_each(s);
  case statement::form::leave: return s.expressions.empty() ? 0 : value(s.expressions[0]);
  }
  return std::nullopt;
}

} // namespace tdmacheck::protocol
