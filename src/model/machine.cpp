#include "model/machine.hpp"

#include "model/doubles.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tdmacheck::model {

using syntax::op;

/// All but the sign.
constexpr int value_bits = std::numeric_limits<std::int64_t>::digits;

void machine::undo() {
  while (!writes_.empty()) {
    memory[writes_.back().target] = writes_.back().old;
    writes_.pop_back();
  }
  resets_.clear();
}

void machine::commit() {
  writes_.clear();
  resets_.clear();
}

void machine::fail(const term& t, std::string_view message, fault::cause why) const {
  throw fault(why, code_->places[t.place], message);
}

void machine::count_step(const term& t) {
  if (++steps_ > max_steps)
    code_->places[t.place].refuse("one evaluation takes more than the limit of {} iterations and calls",
                                  max_steps);
}

std::int64_t machine::start(const term& t, bool may_write) {
  may_write_ = may_write;
  leaving_ = false;
  steps_ = 0;
  return evaluate(t);
}

std::int64_t machine::store(const term& t, cell_id target, std::int64_t to) {
  const cell& declared = code_->cells[target];
  if (declared.is_left_out)
    return to;
  if (!declared.range.contains(to))
    fail(t,
         fmt::format("the value {} is outside the range [{}, {}] of {}", to, declared.range.low,
                     declared.range.high, name_at(code_->variables, target)),
         fault::cause::out_of_range);
  if (declared.kind == cell::role::local) { // It is no part of the state, so there is nothing to undo.
    memory[target] = to;
    return to;
  }
  if (!may_write_)
    code_->places[t.place].refuse("a guard, invariant, channel or query may not change {}",
                                  name_at(code_->variables, target));
  if (memory[target] != to)
    set(target, to);
  return to;
}

std::int64_t machine::calculate(const term& t, std::int64_t x, std::int64_t y) const {
  std::int64_t result = 0;
  bool overflow = false;
  switch (t.arithmetic) {
  case op::add: overflow = __builtin_add_overflow(x, y, &result); break;
  case op::subtract: overflow = __builtin_sub_overflow(x, y, &result); break;
  case op::multiply: overflow = __builtin_mul_overflow(x, y, &result); break;
  case op::divide:
  case op::remainder:
    if (y == 0)
      fail(t, "division by zero");
    overflow = y == -1 && x == std::numeric_limits<std::int64_t>::min();
    if (overflow)
      break;
    if (t.arithmetic == op::divide)
      return x / y;
    return x % y;
  case op::power:
    if (y < 0)
      fail(t, "a negative exponent");
    result = 1;
    // Past 64 factors only 0, 1 and -1 have not overflowed, and for them only the parity matters.
    for (std::int64_t k = std::min(y, 64 + y % 2); k > 0 && !overflow; --k)
      overflow = __builtin_mul_overflow(result, x, &result);
    break;
  case op::shift_left:
  case op::shift_right:
    if (y < 0)
      fail(t, "a shift by a negative count");
    if (t.arithmetic == op::shift_right)
      return x >> std::min<std::int64_t>(y, value_bits);
    overflow = x != 0 && (y >= value_bits || __builtin_mul_overflow(x, std::int64_t{1} << y, &result));
    break;
  case op::minimum: return std::min(x, y);
  case op::maximum: return std::max(x, y);
  case op::bit_and: return x & y;
  case op::bit_or: return x | y;
  case op::bit_xor: return x ^ y;
  case op::less: return x < y;
  case op::less_equal: return x <= y;
  case op::equal: return x == y;
  case op::not_equal: return x != y;
  case op::greater_equal: return x >= y;
  case op::greater: return x > y;
  default: throw std::logic_error("not a binary operator");
  }
  if (overflow)
    fail(t, "the result does not fit in 64 bits");
  return result;
}

std::int64_t machine::calculate_real(const term& t, std::int64_t x, std::int64_t y, std::int64_t z) const {
  using yield = language::math_function::yield;
  const language::math_function& function = language::math_functions()[t.function];
  for (const std::int64_t argument : {x, y, z})
    if (const std::optional<std::size_t> origin = origin_of_unknown(argument)) {
      if (function.result == yield::real)
        return argument;
      throw unknown_needed(
          argument, code_->places[t.place].describe(fmt::format(
                        "the answer depends on {}, which is not supported", code_->unknowns[*origin])));
    }
  const double result = function.compute(double_of(x), double_of(y), double_of(z));
  if (function.result == yield::real)
    return bits_of(result);
  const double whole = std::trunc(result);
  if (std::isnan(whole) || whole < integers_of_doubles.low || whole > integers_of_doubles.high)
    fail(t, fmt::format("the floating-point value {} does not fit in an integer of 32 bits", result));
  return static_cast<std::int64_t>(whole);
}

std::int64_t machine::evaluate_real(const term& t) {
  if (t.code == opcode::to_real)
    return bits_of(static_cast<double>(operand(t.a)));
  if (t.code == opcode::real) {
    const std::int64_t x = operand(t.a);
    const std::int64_t y = operand(t.b);
    return calculate_real(t, x, y, operand(t.c));
  }
  assert(t.code == opcode::attempt);
  try {
    return operand(t.a);
  } catch (const unknown_needed& needed) {
    return needed.bits;
  }
}

// Every guard and update of a search passes through here. What is rare, or builds a message, is left to
// `evaluate_rare`, so that this function stays small.
std::int64_t machine::evaluate(const term& t) {
  switch (t.code) {
  case opcode::constant:
  case opcode::load:
  case opcode::cell_within:
  case opcode::cell_outside: return leaf(t);
  case opcode::load_at: return memory[address(t.a)];
  case opcode::binary: {
    const std::int64_t x = operand(t.a);
    return calculate(t, x, operand(t.b));
  }
  case opcode::both: return operand(t.a) != 0 && operand(t.b) != 0;
  case opcode::either: return operand(t.a) != 0 || operand(t.b) != 0;
  case opcode::choose: {
    const term_id chosen = operand(t.a) != 0 ? t.b : t.c;
    return operand(chosen);
  }
  case opcode::store: {
    const cell_id target = address(t.a);
    return store(t, target, operand(t.b));
  }
  case opcode::sequence:
    operand(t.a);
    if (leaving_)
      return 0;
    return operand(t.b);
  case opcode::reset: {
    const clock_reset reset{.clock = address(t.a), .value = operand(t.b), .source = address(t.c)};
    if (!may_write_ || reset.value < 0)
      return evaluate_rare(t);
    resets_.push_back(reset);
    return reset.value;
  }
  default: return evaluate_rare(t);
  }
}

std::int64_t machine::evaluate_rare(const term& t) {
  switch (t.code) {
  case opcode::index: {
    const std::int64_t index = operand(t.a);
    if (!t.range.contains(index))
      fail(t, fmt::format("the index {} is outside the range [{}, {}]", index, t.range.low, t.range.high));
    return index;
  }
  case opcode::modify: {
    const cell_id target = address(t.a);
    const std::int64_t by = operand(t.b);
    const std::int64_t old = memory[target];
    std::int64_t now = 0;
    if ((t.c & modify_by_function) != 0)
      now = calculate_real(t, old, by, 0);
    else
      now = calculate(t, old, by);
    if ((t.c & modify_stores_truth) != 0)
      now = now != 0;
    store(t, target, now);
    if ((t.c & modify_yields_old) != 0)
      return old;
    return now;
  }
  case opcode::copy:
  case opcode::same: {
    const cell_id first = address(t.a);
    const cell_id second = address(t.b);
    if (t.code == opcode::same)
      return std::equal(&memory[first], &memory[first] + t.c, &memory[second]);
    for (cell_id k = 0; k < t.c; ++k)
      store(t, first + k, memory[second + k]);
    return first;
  }
  case opcode::clear: std::fill_n(&memory[address(t.a)], t.c, 0); return 0;
  case opcode::reset:
    if (!may_write_)
      code_->places[t.place].refuse("a guard, invariant, channel or query may not reset a clock");
    fail(t, "a clock is set to a negative value");
  case opcode::loop:
    while (!leaving_ && operand(t.a) != 0) {
      count_step(t);
      operand(t.b);
    }
    return 0;
  case opcode::invoke:
    count_step(t);
    operand(t.a);
    leaving_ = false;
    return operand(t.b);
  case opcode::leave:
    operand(t.a);
    leaving_ = true;
    return 0;
  case opcode::require:
    if (operand(t.a) == 0)
      fail(t, "the assertion fails", fault::cause::assertion);
    return 0;
  case opcode::to_real:
  case opcode::real:
  case opcode::attempt: return evaluate_real(t);
  default: fail(t, "the function ends without returning a value");
  }
}

} // namespace tdmacheck::model
