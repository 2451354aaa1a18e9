#include "model/detail/translator.hpp"

namespace tdmacheck::model::detail {

using syntax::op;
using typed::expression;
using form = expression::form;

translator::clock_sum translator::combined(const expression& e, bool subtract) {
  const clock_sum left = sum_of(e.operands[0]);
  clock_sum right = sum_of(e.operands[1]);
  if (subtract)
    std::swap(right.plus, right.minus);
  if ((left.plus != program::zero && right.plus != program::zero) ||
      (left.minus != program::zero && right.minus != program::zero))
    e.where.refuse("a sum of two clocks is not supported, only a difference");
  build_.locate(e.where);
  return {.plus = std::max(left.plus, right.plus),
          .minus = std::max(left.minus, right.minus),
          .offset = build_.binary(subtract ? op::subtract : op::add, left.offset, right.offset)};
}

translator::clock_sum translator::sum_of(const expression& e) {
  if (!e.of->is_time())
    return {.offset = value(e)};
  if (e.is_place)
    return {.plus = place_of(e).address};
  if (e.kind != form::arithmetic || (e.operation != op::add && e.operation != op::subtract))
    e.where.refuse("expected an integer or a boolean, but this is a clock; clocks can only be compared, "
                   "subtracted, or added to an integer");
  return combined(e, e.operation == op::subtract);
}

formula translator::clock_comparison(const expression& e) {
  const clock_sum difference = combined(e, true);
  const auto below = [&](bool strict) -> formula {
    const term_id limit = build_.binary(op::subtract, program::zero, difference.offset);
    return {.kind = formula::form::atom, .atom = {difference.plus, difference.minus, limit, strict}};
  };
  const auto above = [&](bool strict) -> formula {
    return {.kind = formula::form::atom,
            .atom = {difference.minus, difference.plus, difference.offset, strict}};
  };
  switch (e.operation) {
  case op::less: return below(true);
  case op::less_equal: return below(false);
  case op::greater: return above(true);
  case op::greater_equal: return above(false);
  case op::equal: return build_.junction(formula::form::all, {below(false), above(false)});
  default: return build_.junction(formula::form::any, {below(true), above(true)});
  }
}

formula translator::comparison(const expression& e) {
  const expression& left = e.operands[0];
  const expression& right = e.operands[1];
  if (left.of->is_time() || right.of->is_time())
    return clock_comparison(e);
  if (!left.of->is_aggregate()) {
    const term_id first = value(left);
    return {.test = build_.binary(e.operation, first, value(right))};
  }
  const place first = place_of(left);
  const place second = place_of(right);
  if (!compatible(*first.type, *second.type))
    e.where.refuse("the two sides have different types");
  const term_id same = build_.plain(opcode::same, first.address, second.address, first.type->size);
  if (e.operation == op::equal)
    return {.test = same};
  return {.test = build_.negation(same)};
}

formula translator::junction(const expression& e) {
  const bool all = e.kind == form::conjunction;
  formula left = condition(e.operands[0]);
  // What a constant left side cuts off need not exist, as in `i < N - 1 && P(i + 1).idle`.
  if (const auto known = build_.known(left.test); in_query_ && left.kind == formula::form::test && known)
    if (const bool holds = *known != 0; holds != all)
      return {.test = holds ? program::one : program::zero};
  formula right = condition(e.operands[1]);
  return build_.junction(all ? formula::form::all : formula::form::any,
                         syntax::list(std::move(left), std::move(right)));
}

formula translator::quantified(const expression& e) {
  const bool all = e.kind == form::forall;
  const term_id neutral = all ? program::one : program::zero;
  std::vector<formula> parts;
  for_each_value(e.bound, [&] {
    formula part = condition(e.operands[0]);
    if (part.kind != formula::form::test || part.test != neutral)
      parts.push_back(std::move(part));
  });
  return build_.junction(all ? formula::form::all : formula::form::any, std::move(parts));
}

formula translator::chosen_condition(const expression& e) {
  formula test = condition(e.operands[0]);
  formula then = condition(e.operands[1]);
  formula otherwise = condition(e.operands[2]);
  if (test.kind == formula::form::test && then.kind == test.kind && otherwise.kind == test.kind)
    return {.test = build_.choose(test.test, then.test, otherwise.test)};
  // The test stands twice in what follows.
  test.for_each_leaf([&](const formula&) {
    if (++expansions_ > max_expansions)
      e.where.refuse("this expands to more than the limit of {} cases", max_expansions);
  });
  formula fails = build_.negation(test);
  then = build_.junction(formula::form::all, syntax::list(std::move(test), std::move(then)));
  otherwise = build_.junction(formula::form::all, syntax::list(std::move(fails), std::move(otherwise)));
  return build_.junction(formula::form::any, syntax::list(std::move(then), std::move(otherwise)));
}

formula translator::condition(const expression& e) {
  build_.locate(e.where);
  switch (e.kind) {
  case form::deadlock: return {.kind = formula::form::deadlock};
  case form::rate: {
    const bool is_hybrid = e.operands[0].of->is_real();
    if (!is_hybrid && (!e.operands[1].of->is_number() || value(e.operands[1]) != program::one))
      e.where.refuse(
          "a stopwatch's rate can only stand in an invariant: under &&, forall, or a condition without "
          "clocks in front of ||, imply or ?:");
    return {};
  }
  case form::comparison: return comparison(e);
  case form::negation: return build_.negation(condition(e.operands[0]));
  case form::conjunction:
  case form::disjunction: return junction(e);
  case form::forall:
  case form::exists: return quantified(e);
  case form::conditional:
    if (e.of->is_number())
      return chosen_condition(e);
    [[fallthrough]];
  default: return {.test = value(e)};
  }
}

} // namespace tdmacheck::model::detail
