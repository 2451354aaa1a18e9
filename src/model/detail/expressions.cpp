#include "model/detail/translator.hpp"

#include "support/text.hpp"

namespace tdmacheck::model::detail {
namespace {

using syntax::expression;
using syntax::op;
using form = meaning::form;
using type_form = data_type::form;

bool is_object(const meaning& m, type_form kind) { return m.kind == form::object && m.type->kind == kind; }
bool has_clock(const meaning& m) { return m.kind == form::clock_sum || is_object(m, type_form::clock); }

bool is_aggregate(const meaning& m) {
  return (is_object(m, type_form::array) || is_object(m, type_form::record)) &&
         (m.type->leaf().kind == type_form::integer || m.type->leaf().kind == type_form::record);
}

meaning from_formula(formula f) {
  if (f.kind == formula::form::test)
    return {.term = f.test};
  return {.kind = form::condition, .condition = std::move(f)};
}

std::string_view describe(const meaning& m) {
  switch (m.kind) {
  case form::clock_sum: return "a clock";
  case form::condition: return "a condition on clocks";
  case form::nothing: return "a call without a result";
  case form::real: return "a floating-point value, which is not supported";
  case form::type: return "a type";
  case form::function: return "a function";
  case form::process_template:
  case form::process: return "a process";
  default: break;
  }
  if (has_clock(m))
    return "a clock";
  return is_object(m, type_form::channel) ? "a channel"
         : is_object(m, type_form::array) ? "an array"
                                          : "a struct";
}

} // namespace

term_id translator::as_number(const meaning& m, const position& where) {
  build_.locate(where);
  if (m.kind == form::number)
    return m.term;
  if (is_object(m, type_form::integer))
    return build_.load(m.term, m.type->range);
  where.refuse("expected an integer or a boolean, but this is {}", describe(m));
}

formula translator::as_formula(meaning m, const position& where) {
  return m.kind == form::condition ? std::move(m.condition) : formula{.test = as_number(m, where)};
}

std::int64_t translator::constant(term_id id, const position& where) {
  if (const auto value = build_.known(id))
    return *value;
  build_.evaluator().value(id); // If a fault kept it from folding, that is the better message.
  where.refuse("this must be a constant");
}

std::int64_t translator::constant(const expression& e, const scope& in) {
  return constant(number(e, in), e.where);
}

meaning translator::lookup(const std::string& name, const position& where, const scope& in) {
  for (const scope* s = &in; s != nullptr; s = s->outer)
    if (const auto found = s->names.find(name); found != s->names.end()) {
      if (current_function_ != nullptr && found->second.in_state)
        current_function_->uses_state = true;
      return found->second;
    }
  if (name == "break" || name == "continue" || name == "switch")
    where.refuse("'{}' is not supported", name);
  std::vector<std::string> known;
  for (const scope* s = &in; s != nullptr; s = s->outer)
    for (const auto& entry : s->names)
      known.push_back(entry.first);
  where.refuse("'{}' is not declared; the nearest name is '{}'", name, nearest(name, known));
}

meaning translator::element(const meaning& array, term_id index) {
  const data_type& type = *array.type;
  const term_id offset =
      build_.binary(op::subtract, build_.index(index, type.range), build_.number(type.range.low));
  const term_id stride = build_.number(static_cast<std::int64_t>(type.element->size));
  meaning result = array;
  result.term = build_.binary(op::add, array.term, build_.binary(op::multiply, offset, stride));
  result.type = type.element;
  return result;
}

meaning translator::field(const meaning& record, const data_type::field& part) {
  meaning result = record;
  result.term = build_.binary(op::add, record.term, build_.number(static_cast<std::int64_t>(part.offset)));
  result.type = part.type;
  return result;
}

meaning translator::member(const expression& e, const scope& in) {
  const expression& left = e.operands[0];
  meaning owner = resolve(left, in);
  if (in_query_ && owner.kind == form::process_template && process_scopes_.contains(left.name))
    owner = {.kind = form::process, .members = &process_scopes_.at(left.name)};
  if (owner.kind == form::process) {
    const auto found = owner.members->names.find(e.name);
    if (found == owner.members->names.end())
      e.where.refuse("the process has no location or variable '{}'", e.name);
    return found->second;
  }
  if (!is_object(owner, type_form::record))
    e.where.refuse("'.{}' needs a struct, or in a query a process of the system", e.name);
  for (const data_type::field& part : owner.type->fields)
    if (part.name == e.name)
      return field(owner, part);
  e.where.refuse("the struct has no field '{}'", e.name);
}

meaning translator::clock_sum(const meaning& a, const meaning& b, bool subtract, const position& where) {
  const auto as_sum = [&](const meaning& m) -> meaning {
    if (m.kind == form::clock_sum)
      return m;
    return has_clock(m) ? meaning{.kind = form::clock_sum, .plus = m.term}
                        : meaning{.kind = form::clock_sum, .term = as_number(m, where)};
  };
  meaning sum = as_sum(a);
  meaning other = as_sum(b);
  if (subtract)
    std::swap(other.plus, other.minus);
  if ((sum.plus != program::zero && other.plus != program::zero) ||
      (sum.minus != program::zero && other.minus != program::zero))
    where.refuse("a sum of two clocks is not supported, only a difference");
  sum.plus = std::max(sum.plus, other.plus);
  sum.minus = std::max(sum.minus, other.minus);
  sum.term = build_.binary(subtract ? op::subtract : op::add, sum.term, other.term);
  return sum;
}

meaning translator::arithmetic(const expression& e, const scope& in) {
  const bool unary = e.operands.size() == 1;
  const meaning a =
      unary ? meaning{.term = build_.number(e.kind == op::negate ? 0 : -1)} : resolve(e.operands[0], in);
  const meaning b = resolve(e.operands.back(), in);
  const op kind = unary ? op::subtract : e.kind;
  if (a.kind == form::real || b.kind == form::real)
    return {.kind = form::real};
  if ((has_clock(a) || has_clock(b)) && (kind == op::add || kind == op::subtract))
    return clock_sum(a, b, kind == op::subtract, e.where);
  const term_id x = as_number(a, e.operands[0].where);
  const term_id y = as_number(b, e.operands.back().where);
  build_.locate(e.where);
  return {.term = build_.binary(kind, x, y)};
}

meaning translator::comparison(const expression& e, const scope& in) {
  if (e.kind == op::equal && e.operands[0].kind == op::rate) {
    const meaning clock = resolve(e.operands[0].operands[0], in);
    if (clock.kind == form::real || (has_clock(clock) && number(e.operands[1], in) == program::one))
      return {.term = program::one};
  }
  const meaning a = resolve(e.operands[0], in);
  const meaning b = resolve(e.operands[1], in);
  if (is_aggregate(a) && is_aggregate(b) && (e.kind == op::equal || e.kind == op::not_equal)) {
    if (!compatible(*a.type, *b.type, false))
      e.where.refuse("the two sides have different types");
    const term_id same = build_.plain(opcode::same, a.term, b.term, a.type->size);
    return {.term = e.kind == op::equal ? same : build_.negation(same)};
  }
  if (!has_clock(a) && !has_clock(b)) {
    const term_id x = as_number(a, e.operands[0].where);
    return {.term = build_.binary(e.kind, x, as_number(b, e.operands[1].where))};
  }
  const meaning d = clock_sum(a, b, true, e.where);
  const auto below = [&](bool strict) -> formula {
    return {.kind = formula::form::atom,
            .atom = {d.plus, d.minus, build_.binary(op::subtract, program::zero, d.term), strict}};
  };
  const auto above = [&](bool strict) -> formula {
    return {.kind = formula::form::atom, .atom = {d.minus, d.plus, d.term, strict}};
  };
  switch (e.kind) {
  case op::less:
  case op::less_equal: return from_formula(below(e.kind == op::less));
  case op::greater:
  case op::greater_equal: return from_formula(above(e.kind == op::greater));
  case op::equal: return from_formula(build_.junction(formula::form::all, {below(false), above(false)}));
  default: return from_formula(build_.junction(formula::form::any, {below(true), above(true)}));
  }
}

meaning translator::logic(const expression& e, const scope& in) {
  formula a = condition(e.operands[0], in);
  if (e.kind == op::logical_not || e.kind == op::imply)
    a = build_.negation(std::move(a));
  if (e.kind == op::logical_not)
    return from_formula(std::move(a));
  const bool all = e.kind == op::logical_and;
  // What a constant left side cuts off need not exist, as in `i < N - 1 && P(i + 1).idle`.
  if (in_query_ && a.kind == formula::form::test && a.test == (all ? program::zero : program::one))
    return {.term = a.test};
  formula b = condition(e.operands[1], in);
  return from_formula(build_.junction(all ? formula::form::all : formula::form::any,
                                      syntax::list(std::move(a), std::move(b))));
}

meaning translator::quantifier(const expression& e, const scope& in) {
  if (e.kind == op::sum) {
    std::vector<term_id> addends;
    for_each_value(e.bound, in, [&](const scope& inner) { addends.push_back(number(e.operands[0], inner)); });
    return {.term = build_.chain(opcode::binary, addends)};
  }
  const bool all = e.kind == op::forall;
  std::vector<formula> parts;
  for_each_value(e.bound, in, [&](const scope& inner) {
    formula part = condition(e.operands[0], inner);
    if (part.kind != formula::form::test || part.test != (all ? program::one : program::zero))
      parts.push_back(std::move(part));
  });
  return from_formula(build_.junction(all ? formula::form::all : formula::form::any, std::move(parts)));
}

meaning translator::conditional(const expression& e, const scope& in) {
  const term_id test = number(e.operands[0], in);
  meaning a = resolve(e.operands[1], in);
  meaning b = resolve(e.operands[2], in);
  if (a.kind == form::real || b.kind == form::real)
    return {.kind = form::real};
  if (a.kind == form::nothing && b.kind == form::nothing)
    return {.kind = form::nothing, .term = build_.choose(test, a.term, b.term)};
  if (a.kind == form::object && b.kind == form::object && compatible(*a.type, *b.type, true)) {
    a.term = build_.choose(test, a.term, b.term);
    a.read_only |= b.read_only;
    return a;
  }
  if (a.kind == form::condition || b.kind == form::condition) {
    const auto when = [&](term_id holds, meaning& then) {
      return build_.junction(formula::form::all, {{.test = holds}, as_formula(std::move(then), e.where)});
    };
    return from_formula(build_.junction(formula::form::any, {when(test, a), when(build_.negation(test), b)}));
  }
  const term_id then = as_number(a, e.operands[1].where);
  return {.term = build_.choose(test, then, as_number(b, e.operands[2].where))};
}

term_id translator::assign(const meaning& target, const meaning& from, const position& where) {
  if (target.kind == form::real) // Floating-point values serve statistical checking alone.
    return program::zero;
  if (target.kind != form::object || target.read_only)
    where.refuse("only a variable can be assigned to");
  if (is_aggregate(target)) {
    if (!is_aggregate(from) || !compatible(*target.type, *from.type, false))
      where.refuse("the two sides have different types");
    build_.locate(where);
    return build_.plain(opcode::copy, target.term, from.term, target.type->size);
  }
  if (has_clock(from))
    where.refuse("assigning the value of a clock is not supported");
  if (!has_clock(target) && !is_object(target, type_form::integer))
    where.refuse("{} cannot be assigned to", describe(target));
  const term_id value = as_number(from, where);
  return build_.plain(has_clock(target) ? opcode::reset : opcode::store, target.term,
                      target.type->boolean ? build_.truth(value) : value);
}

meaning translator::assignment(const expression& e, const scope& in) {
  const meaning target = resolve(e.operands[0], in);
  const meaning from = resolve(e.operands[1], in);
  if (e.kind == op::assign || target.kind == form::real) {
    const term_id done = assign(target, from, e.where);
    return {.kind = is_aggregate(target) ? form::nothing : form::number, .term = done};
  }
  if (!is_object(target, type_form::integer) || target.read_only)
    e.where.refuse("only an integer variable can be changed in this way");
  return {.term =
              build_.modify(e.modifier, target.term, as_number(from, e.where), e.kind == op::modify_after)};
}

meaning translator::resolve(const expression& e, const scope& in) {
  build_.locate(e.where);
  switch (e.kind) {
  case op::literal: return {.term = build_.number(e.value)};
  case op::real: return {.kind = form::real};
  case op::name: return lookup(e.name, e.where, in);
  case op::type: return {.kind = form::type, .type = type_of(e.bound[0], in)};
  case op::list: e.where.refuse("a list in braces can only initialise an array or a struct");
  case op::rate: e.where.refuse("stopwatches (clock rates other than 1) are not supported");
  case op::deadlock:
    if (!in_query_)
      e.where.refuse("'deadlock' can only stand in a query");
    return from_formula({.kind = formula::form::deadlock});
  case op::index: {
    meaning array = resolve(e.operands[0], in);
    if (array.kind == form::real)
      return array;
    if (!is_object(array, type_form::array))
      e.where.refuse("only an array can be indexed");
    return element(array, number(e.operands[1], in));
  }
  case op::member: return member(e, in);
  case op::call: return call(e, in);
  case op::less:
  case op::less_equal:
  case op::equal:
  case op::not_equal:
  case op::greater_equal:
  case op::greater: return comparison(e, in);
  case op::logical_not:
  case op::logical_and:
  case op::logical_or:
  case op::imply: return logic(e, in);
  case op::logical_xor: {
    const term_id a = build_.truth(number(e.operands[0], in));
    return {.term = build_.binary(op::not_equal, a, build_.truth(number(e.operands[1], in)))};
  }
  case op::conditional: return conditional(e, in);
  case op::assign:
  case op::modify:
  case op::modify_after: return assignment(e, in);
  case op::comma: {
    std::vector<term_id> steps;
    for (const expression& part : e.operands) {
      const meaning step = resolve(part, in);
      if (step.kind == form::condition)
        part.where.refuse("a condition on clocks is no update; write '=' to reset a clock");
      steps.push_back(step.term);
    }
    return {.kind = form::nothing, .term = build_.chain(opcode::sequence, steps)};
  }
  case op::forall:
  case op::exists:
  case op::sum: return quantifier(e, in);
  default: return arithmetic(e, in);
  }
}

} // namespace tdmacheck::model::detail
