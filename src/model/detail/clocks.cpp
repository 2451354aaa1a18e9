#include "model/detail/translator.hpp"

namespace tdmacheck::model::detail {
namespace {

using typed::expression;
using form = expression::form;

/// The rate of a hybrid clock has no effect, and does not count.
bool has_rate(const expression& e) {
  if (e.kind == form::rate)
    return !e.operands[0].of->is_real();
  return std::ranges::any_of(e.operands, has_rate);
}

} // namespace

clock_rate translator::rate_of(const expression& e, term_id when) {
  if (!e.operands[1].of->is_number())
    e.where.refuse("a clock rate that is no integer or boolean is not supported; a stopwatch's is 0 or 1");
  const term_id clock = place_of(e.operands[0]).address;
  const term_id rate = value(e.operands[1]);
  if (const std::int64_t fixed = build_.known(rate).value_or(0); fixed != 0 && fixed != 1)
    e.where.refuse("the clock rate {} is not supported; a stopwatch's is 0 or 1", fixed);
  return {.when = when, .clock = clock, .rate = rate, .where = e.where};
}

/// `test || otherwise`, or `test ? then : otherwise`.
formula translator::chosen_rates(const expression& e, term_id when, std::vector<clock_rate>& rates) {
  const formula test = condition(e.operands[0]);
  if (test.kind != formula::form::test || has_rate(e.operands[0]))
    e.where.refuse("a stopwatch's rate that depends on a clock or on another rate is not supported");
  const auto branch = [&](const formula& taken, const expression& part) {
    formula rest = without_rates(part, build_.pair(opcode::both, when, taken.test), rates);
    return build_.junction(formula::form::any, syntax::list(build_.negation(taken), std::move(rest)));
  };
  if (e.kind == form::disjunction)
    return branch(build_.negation(test), e.operands[1]);
  formula then = branch(test, e.operands[1]);
  formula otherwise = branch(build_.negation(test), e.operands[2]);
  return build_.junction(formula::form::all, syntax::list(std::move(then), std::move(otherwise)));
}

formula translator::without_rates(const expression& e, term_id when, std::vector<clock_rate>& rates) {
  if (!has_rate(e))
    return condition(e);
  std::vector<formula> parts;
  switch (e.kind) {
  case form::rate:
    if (when != program::zero)
      rates.push_back(rate_of(e, when));
    return {};
  case form::conjunction:
    for (const expression& operand : e.operands)
      parts.push_back(without_rates(operand, when, rates));
    break;
  case form::forall:
    for_each_value(e.bound, [&] { parts.push_back(without_rates(e.operands[0], when, rates)); });
    break;
  case form::disjunction:
  case form::conditional: return chosen_rates(e, when, rates);
  default: return condition(e);
  }
  return build_.junction(formula::form::all, std::move(parts));
}

term_id translator::clock_assignment(const place& target, const expression& e, const position& where) {
  const clock_sum sum = sum_of(e);
  if (sum.minus != program::zero || build_.known(sum.offset).value_or(0) < 0)
    e.where.refuse(
        "a clock can be assigned another plus an integer of 0 or more; subtracting is not supported");
  build_.locate(where);
  return build_.plain(opcode::reset, target.address, sum.offset, sum.plus);
}

} // namespace tdmacheck::model::detail
