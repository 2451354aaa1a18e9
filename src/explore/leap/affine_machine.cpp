#include "explore/leap/affine_machine.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::explore {
namespace {

using language::syntax::op;
using model::cell_id;
using model::opcode;
using model::term;

/// Values that vary stay within this, so that no round overflows.
constexpr wide largest = wide{1} << 62U;

affine boolean(bool holds) { return {.value = static_cast<std::int64_t>(holds)}; }

} // namespace

affine_machine::affine_machine(const model::program& code)
    : code_(code), overlay_(code.cells.size()), stamps_(code.cells.size()) {}

void affine_machine::load(const model::machine& state) {
  base_ = &state;
  ++epoch_;
  accesses.clear();
  resets.clear();
  last_round = all_rounds;
}

affine affine_machine::peek(cell_id cell) const {
  if (stamps_[cell] == epoch_)
    return overlay_[cell];
  return {.value = base_->memory[cell]};
}

void affine_machine::poke(cell_id cell, affine to) {
  stamps_[cell] = epoch_;
  overlay_[cell] = to;
}

void affine_machine::keep_within(wide value, wide slope, wide low, wide high) {
  if (slope == 0)
    return;
  wide rounds = 0;
  if (low <= value && value <= high && slope > 0)
    rounds = (high - value) / slope;
  else if (low <= value && value <= high)
    rounds = (value - low) / -slope;
  last_round = static_cast<std::int64_t>(std::min<wide>(last_round, rounds));
}

affine affine_machine::result(std::int64_t value, wide slope) {
  if (slope > largest || slope < -largest) {
    last_round = 0;
    return {.value = value};
  }
  keep_within(value, slope, -largest, largest);
  return {.value = value, .slope = static_cast<std::int64_t>(slope)};
}

std::int64_t affine_machine::steady(affine x) {
  if (x.slope != 0)
    last_round = 0;
  return x.value;
}

bool affine_machine::is_within(affine x, model::interval range) {
  if (x.value < range.low)
    keep_within(x.value, x.slope, -largest, range.low - 1);
  else if (x.value > range.high)
    keep_within(x.value, x.slope, range.high + 1, largest);
  else
    keep_within(x.value, x.slope, range.low, range.high);
  return range.contains(x.value);
}

void affine_machine::require_within(affine x, model::interval range) {
  if (!is_within(x, range))
    throw gives_up();
}

void affine_machine::keep_order(affine x, affine y) {
  const wide difference = wide{x.value} - y.value;
  const wide slope = wide{x.slope} - y.slope;
  if (difference < 0)
    keep_within(difference, slope, -largest, -1);
  else if (difference > 0)
    keep_within(difference, slope, 1, largest);
  else
    keep_within(difference, slope, 0, 0);
}

// Either the remainder stays, because the dividend moves by a multiple of the divisor, or the quotient does.
affine affine_machine::divide(const term& t, std::int64_t value, affine x, affine y) {
  const std::int64_t divisor = steady(y);
  if (divisor <= 0 || x.value < 0) {
    steady(x);
    return {.value = value};
  }
  if (x.slope % divisor == 0) {
    keep_within(x.value, x.slope, 0, largest);
    if (t.arithmetic == op::divide)
      return result(value, x.slope / divisor);
    return {.value = value};
  }
  keep_within(x.value % divisor, x.slope, 0, divisor - 1);
  if (t.arithmetic == op::remainder)
    return result(value, x.slope);
  return {.value = value};
}

affine affine_machine::calculate(const term& t, affine x, affine y) {
  const std::int64_t value = base_->calculate(t, x.value, y.value);
  if (x.slope == 0 && y.slope == 0)
    return {.value = value};
  switch (t.arithmetic) {
  case op::add: return result(value, wide{x.slope} + y.slope);
  case op::subtract: return result(value, wide{x.slope} - y.slope);
  case op::multiply:
    if (x.slope == 0)
      return result(value, wide{x.value} * y.slope);
    return result(value, wide{x.slope} * steady(y));
  case op::divide:
  case op::remainder: return divide(t, value, x, y);
  case op::minimum:
  case op::maximum:
    keep_order(x, y);
    if (value == x.value)
      return x;
    return y;
  case op::less:
  case op::less_equal:
  case op::equal:
  case op::not_equal:
  case op::greater_equal:
  case op::greater: keep_order(x, y); return {.value = value};
  default: last_round = 0; return {.value = value};
  }
}

affine affine_machine::read(cell_id cell) {
  if (code_.cells[cell].kind == model::cell::role::state)
    accesses.push_back({.cell = cell, .changes = false});
  return peek(cell);
}

void affine_machine::write(cell_id cell, affine to) {
  if (code_.cells[cell].kind == model::cell::role::state)
    accesses.push_back({.cell = cell, .changes = to != peek(cell)});
  poke(cell, to);
}

affine affine_machine::store(cell_id cell, affine to) {
  const model::cell& declared = code_.cells[cell];
  if (declared.is_left_out)
    return to;
  require_within(to, declared.range);
  if (!may_write_ && declared.kind != model::cell::role::local)
    throw gives_up();
  write(cell, to);
  return to;
}

void affine_machine::count_step() {
  constexpr std::int64_t most_steps = 100'000;
  static_assert(most_steps <= model::machine::max_steps);
  if (++steps_ > most_steps)
    throw gives_up();
}

affine affine_machine::start(model::term_id id, bool may_write) try {
  may_write_ = may_write;
  leaving_ = false;
  steps_ = 0;
  return evaluate(id);
} catch (const model::fault&) {
  throw gives_up();
}

affine affine_machine::evaluate(model::term_id id) {
  const term& t = code_.terms[id];
  switch (t.code) {
  case opcode::constant: return {.value = t.range.low};
  case opcode::load: return read(t.a);
  case opcode::cell_within: return boolean(is_within(read(t.a), t.range));
  case opcode::cell_outside: return boolean(!is_within(read(t.a), t.range));
  case opcode::load_at: return read(address(t.a));
  case opcode::index: {
    const affine index = evaluate(t.a);
    require_within(index, t.range);
    return index;
  }
  case opcode::binary: {
    const affine x = evaluate(t.a);
    return calculate(t, x, evaluate(t.b));
  }
  case opcode::both: return boolean(truth(evaluate(t.a)) && truth(evaluate(t.b)));
  case opcode::either: return boolean(truth(evaluate(t.a)) || truth(evaluate(t.b)));
  case opcode::choose:
    if (truth(evaluate(t.a)))
      return evaluate(t.b);
    return evaluate(t.c);
  case opcode::store: {
    const cell_id target = address(t.a);
    return store(target, evaluate(t.b));
  }
  case opcode::modify: return modify(t);
  case opcode::copy:
  case opcode::same:
  case opcode::clear: return on_block(t);
  default: return execute(t);
  }
}

affine affine_machine::modify(const term& t) {
  if ((t.c & model::modify_by_function) != 0)
    throw gives_up();
  const cell_id target = address(t.a);
  const affine by = evaluate(t.b);
  const affine old = read(target);
  affine now = calculate(t, old, by);
  if ((t.c & model::modify_stores_truth) != 0)
    now = boolean(truth(now));
  store(target, now);
  if ((t.c & model::modify_yields_old) != 0)
    return old;
  return now;
}

affine affine_machine::on_block(const term& t) {
  const cell_id first = address(t.a);
  if (t.code == opcode::clear) {
    for (cell_id k = 0; k < t.c; ++k)
      write(first + k, {});
    return {};
  }
  const cell_id second = address(t.b);
  if (t.code == opcode::copy) {
    for (cell_id k = 0; k < t.c; ++k)
      store(first + k, read(second + k));
    return {.value = first};
  }
  for (cell_id k = 0; k < t.c; ++k)
    if (read_steady(first + k) != read_steady(second + k))
      return boolean(false);
  return boolean(true);
}

affine affine_machine::execute(const term& t) {
  switch (t.code) {
  case opcode::sequence:
    evaluate(t.a);
    if (leaving_)
      return {};
    return evaluate(t.b);
  case opcode::reset:
    if (!may_write_)
      throw gives_up();
    resets.push_back({.clock = address(t.a), .value = steady(evaluate(t.b)), .source = address(t.c)});
    return {.value = resets.back().value};
  case opcode::loop:
    while (!leaving_ && truth(evaluate(t.a))) {
      count_step();
      evaluate(t.b);
    }
    return {};
  case opcode::invoke:
    count_step();
    evaluate(t.a);
    leaving_ = false;
    return evaluate(t.b);
  case opcode::leave:
    evaluate(t.a);
    leaving_ = true;
    return {};
  case opcode::require:
    if (!truth(evaluate(t.a)))
      throw gives_up();
    return {};
  default: throw gives_up();
  }
}

} // namespace tdmacheck::explore
