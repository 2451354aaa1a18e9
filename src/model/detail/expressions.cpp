#include "model/detail/translator.hpp"

#include <algorithm>

namespace tdmacheck::model::detail {

using syntax::op;
using typed::expression;
using form = expression::form;

std::int64_t translator::constant(term_id id, const position& where) {
  if (const auto known = build_.known(id))
    return *known;
  build_.evaluator().value(id); // If a fault kept it from folding, that is the better message.
  where.refuse("this must be a constant");
}

std::int64_t translator::constant(const expression& e) { return constant(value(e), e.where); }

const frame& translator::frame_of(const expression& process) {
  std::vector<std::int64_t> arguments;
  arguments.reserve(process.operands.size());
  for (const expression& argument : process.operands)
    arguments.push_back(constant(argument));
  const std::string name = process_name(process.named->name, arguments);
  const auto found = processes_.find(name);
  if (found == processes_.end())
    process.where.refuse("the system has no process {}", name);
  return found->second;
}

const binding& translator::binding_of(const expression& name) {
  const frame& inner = name.operands.empty() ? *current_ : frame_of(name.operands[0]);
  const auto local = inner.bindings.find(name.named);
  const binding& found = local != inner.bindings.end() ? local->second : globals_.bindings.at(name.named);
  if (current_routine_ != nullptr && found.in_state)
    current_routine_->uses_state = true;
  return found;
}

place translator::element(const place& array, term_id index) {
  const data_type& type = *array.type;
  const term_id offset =
      build_.binary(op::subtract, build_.index(index, type.range), build_.number(type.range.low));
  const term_id stride = build_.number(static_cast<std::int64_t>(type.element->size));
  return {build_.binary(op::add, array.address, build_.binary(op::multiply, offset, stride)), type.element};
}

place translator::field(const place& record, std::size_t number) {
  const data_type::field& part = record.type->fields[number];
  return {build_.binary(op::add, record.address, build_.number(static_cast<std::int64_t>(part.offset))),
          part.type};
}

place translator::chosen_place(const expression& e) {
  const term_id test = value(e.operands[0]);
  const place then = place_of(e.operands[1]);
  const place otherwise = place_of(e.operands[2]);
  // What is read through the result must lie in its type's range.
  type_ref type = then.type;
  if (e.of->is_number())
    type = integer_type({std::min(type->range.low, otherwise.type->range.low),
                         std::max(type->range.high, otherwise.type->range.high)});
  else if (fits_into(*then.type, *otherwise.type))
    type = otherwise.type;
  else if (!fits_into(*otherwise.type, *then.type))
    e.where.refuse("the two sides have different types");
  return {build_.choose(test, then.address, otherwise.address), type};
}

place translator::place_of(const expression& e) {
  switch (e.kind) {
  case form::name: return binding_of(e).storage;
  case form::element: {
    const place array = place_of(e.operands[0]);
    const term_id index = value(e.operands[1]);
    build_.locate(e.operands[1].where);
    return element(array, index);
  }
  case form::field: return field(place_of(e.operands[0]), static_cast<std::size_t>(e.value));
  case form::conditional: return chosen_place(e);
  case form::assign: { // A copy yields the address of its target.
    const place target = place_of(e.operands[0]);
    return {assignment(target, e.operands[1], e.where), target.type};
  }
  case form::call: return {call(e), binding_of(e.operands[0]).callee->result.type};
  default: throw std::logic_error("the expression is no place");
  }
}

term_id translator::absolute(const expression& e) {
  term_id first = value(e.operands[0]);
  term_id again = first;
  if (!build_.known(first)) { // It is evaluated once, and kept for the second use.
    const interval range = net_.code.range_of(first);
    const place kept = allocate("an argument", integer_type(range), cell::role::local, e.where);
    first = build_.plain(opcode::store, kept.address, first);
    again = load(kept);
  }
  build_.locate(e.where);
  return build_.binary(op::maximum, first, build_.binary(op::subtract, program::zero, again));
}

term_id translator::after_step(const expression& e) {
  const term_id later = value(e.operands[0]);
  const place kept = allocate("after", integer_type(net_.code.range_of(later)), cell::role::local, e.where);
  later_values_.push_back({.cell = static_cast<cell_id>(constant(kept.address, e.where)), .value = later});
  return load(kept);
}

term_id translator::value_by_form(const expression& e) {
  if (e.of->is_time())
    e.where.refuse("expected an integer or a boolean, but this is a clock");
  build_.locate(e.where);
  switch (e.kind) {
  case form::literal:
  case form::real_literal: return build_.number(e.value);
  case form::real: return math_call(e);
  case form::to_real: return build_.to_real(value(e.operands[0]));
  case form::unknown: return unknown_value(e);
  case form::name: {
    const binding& bound = binding_of(e);
    if (bound.value)
      return *bound.value;
    return load(bound.storage);
  }
  case form::element:
  case form::field: return load(place_of(e));
  case form::at_location: {
    const term_id at = build_.load(build_.number(frame_of(e.operands[0]).at), {});
    return build_.binary(op::equal, at, build_.number(e.value));
  }
  case form::call: return call(e);
  case form::absolute: return absolute(e);
  case form::after: return after_step(e);
  case form::arithmetic: {
    const term_id left = value(e.operands[0]);
    const term_id right = value(e.operands[1]);
    build_.locate(e.where);
    return build_.binary(e.operation, left, right);
  }
  case form::truth: return build_.truth(value(e.operands[0]));
  case form::conditional: {
    const term_id test = value(e.operands[0]);
    const term_id then = value(e.operands[1]);
    return build_.choose(test, then, value(e.operands[2]));
  }
  case form::assign: return assignment(place_of(e.operands[0]), e.operands[1], e.where);
  case form::modify:
  case form::modify_after: {
    const place target = place_of(e.operands[0]);
    const term_id by = value(e.operands[1]);
    build_.locate(e.where);
    modification how{.yields_old = e.kind == form::modify_after,
                     .is_boolean = e.operands[0].of->kind == typed::type::form::boolean};
    if (e.of->is_real())
      how.function = static_cast<language::math_id>(e.value);
    return build_.modify(e.operation, target.address, by, how);
  }
  case form::sum: {
    if (e.of->is_real())
      return sum_of_doubles(e);
    std::vector<term_id> addends;
    for_each_value(e.bound, [&] { addends.push_back(value(e.operands[0])); });
    return build_.chain(opcode::binary, addends);
  }
  default: break;
  }
  const formula holds = condition(e);
  if (holds.kind != formula::form::test)
    e.where.refuse("expected an integer or a boolean, but this is a condition on clocks");
  return holds.test;
}

term_id translator::value(const expression& e) {
  const term_id result = value_by_form(e);
  const bool may_decide = e.kind == form::conditional || e.kind == form::call || e.kind == form::to_real;
  if (e.of->kind == typed::type::form::real && may_decide && !e.has_effects)
    return unless_unknown(result);
  return result;
}

term_id translator::effects(const expression& e) {
  if (e.kind == form::call && e.has_effects)
    return call(e);
  if (e.kind == form::call)
    return unless_unknown(call(e));
  if (e.of->is_number()) {
    const formula done = condition(e);
    if (done.kind != formula::form::test)
      e.where.refuse("a condition on clocks is no update; write '=' to reset a clock");
    return done.test;
  }
  if (e.of->is_real() || e.of->kind == typed::type::form::time)
    return effects_of_unread(e);
  switch (e.kind) {
  case form::foreign: return foreign_code(e);
  case form::sequence: {
    std::vector<term_id> steps;
    steps.reserve(e.operands.size());
    for (const expression& step : e.operands)
      steps.push_back(effects(step));
    return build_.chain(opcode::sequence, steps);
  }
  case form::assertion: {
    const term_id holds = value(e.operands[0]);
    build_.locate(e.where);
    return build_.plain(opcode::require, holds);
  }
  case form::assign: return assignment(place_of(e.operands[0]), e.operands[1], e.where);
  case form::conditional: {
    const term_id test = value(e.operands[0]);
    const term_id then = effects(e.operands[1]);
    return build_.choose(test, then, effects(e.operands[2]));
  }
  default:
    if (e.is_place)
      return place_of(e).address;
    return program::zero;
  }
}

} // namespace tdmacheck::model::detail
