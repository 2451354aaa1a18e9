#include "proof/execution.hpp"

#include "proof/conversions.hpp"
#include "proof/walk.hpp"

#include <cassert>
#include <utility>

namespace tdmacheck::proof {

using typed::expression;
using form = expression::form;
using does = typed::statement::form;

void write(symbolic_state& state, const family& model, const cell& target, const z3::expr& value) {
  const bool is_indexed = model.variables[target.variable].is_indexed();
  state[target.variable] = [old = std::move(state[target.variable]), at = target.node, value,
                            is_indexed](const z3::expr& u) {
    if (!is_indexed || z3::eq(u, at))
      return value;
    return z3::ite(u == at, value, old(u));
  };
}

execution::execution(encoder& encode, environment in)
    : encode_(encode), in_(std::move(in)), reached_(encode.terms.z.bool_val(true)) {}

execution::execution(encoder& encode, environment in, symbolic_state& state)
    : execution(encode, std::move(in)) {
  state_ = &state;
  in_.now = &state;
}

z3::expr execution::if_reached(const z3::expr& value, const z3::expr& otherwise,
                               const language::position& where) const {
  if (reached_.is_true())
    return value;
  return chosen(reached_, value, otherwise, where);
}

void execution::run(const typed::statement& s) {
  encode_.descend(s.where);
  switch (s.kind) {
  case does::block:
    for (const typed::statement& part : s.body)
      run(part);
    break;
  case does::evaluate:
    for (const expression& e : s.expressions)
      evaluate(e);
    break;
  case does::declare:
    for (const symbol* local : s.declared)
      declare(*local);
    break;
  case does::branch: branch(s); break;
  case does::leave:
    if (!s.expressions.empty()) {
      const z3::expr returned = value_after_effects(s.expressions[0]);
      result_ = if_reached(returned, result_.value(), s.where);
    }
    reached_ = encode_.terms.z.bool_val(false);
    break;
  default: s.where.refuse("a loop is not supported in a proof");
  }
  encode_.ascend();
}

void execution::declare(const symbol& local) {
  if (local.kind == symbol::role::type)
    return;
  if (!local.of->is_number())
    local.where.refuse("in a proof a local variable must be an integer or a boolean");
  const z3::expr initial = value_after_effects(typed::initial_value_of(local));
  in_.bound.insert_or_assign(&local, initial);
}

void execution::branch(const typed::statement& s) {
  const z3::expr test = as_truth(value_after_effects(s.expressions[0]), s.where);
  const z3::expr before = reached_;
  reached_ = both(before, test);
  run(s.body[0]);
  const z3::expr after_first_arm = reached_;
  reached_ = both(before, !test);
  if (s.body.size() > 1)
    run(s.body[1]);
  reached_ = after_first_arm || reached_;
}

void execution::evaluate(const expression& e) {
  if (e.kind == form::sequence) {
    for (const expression& step : e.operands)
      evaluate(step);
  } else if (!e.has_effects && (e.of->is_real() || is_assignment(e))) {
    // It changes only doubles, and the encoder refuses whatever reads one.
  } else if (e.kind == form::call) {
    result_of_call(e);
  } else if (is_assignment(e) && !e.operands[0].of->holds_real()) {
    assign(e);
  } else {
    e.where.refuse("in a proof an update must be a call, or an assignment to an integer, boolean or clock");
  }
}

/// A call may have effects only where it is the whole of an expression, so that their order is plain.
z3::expr execution::value_after_effects(const expression& e) {
  if (e.kind == form::call && e.has_effects)
    return result_of_call(e);
  return encode_.value(e, in_);
}

void execution::assign(const expression& update) {
  const expression& target = update.operands[0];
  const expression& source = update.operands[1];
  if (source.of->is_time())
    source.where.refuse("in a proof, assigning the value of a clock is not supported");
  z3::expr operand(encode_.terms.z);
  if (update.kind == form::assign && target.kind == form::name)
    operand = value_after_effects(source);
  else
    operand = encode_.value(source, in_);
  const z3::expr value = encode_.stored_by(update, operand, in_);

  if (target.kind == form::name && target.named->kind == symbol::role::local) {
    z3::expr& local = in_.bound.at(target.named);
    local = if_reached(value, local, update.where);
    return;
  }
  const cell place = encode_.cell_of(target, in_);
  assert(state_ != nullptr);
  constexpr std::size_t most_writes = 2'000;
  if (++writes_ > most_writes)
    update.where.refuse("one update makes more than the limit of {} assignments", most_writes);
  const z3::expr old = (*state_)[place.variable](place.node);
  write(*state_, encode_.model, place, if_reached(value, old, update.where));
}

z3::expr execution::result_of_call(const expression& call) {
  const typed::function& code = *call.operands[0].named->code;
  if (code.has_effects)
    for (const symbol* parameter : code.parameters)
      if (parameter->is_reference)
        parameter->where.refuse("in a proof a function that changes variables may not take a reference");
  // With no reference to write through, the caller's own variables stay as they are.
  environment caller = std::exchange(in_, encode_.inside_call(call, in_));
  const z3::expr reached_in_caller = reached_;
  // To end without the value that is due is a run-time error, of which nothing is known.
  const std::optional<z3::expr> result_of_caller =
      std::exchange(result_, encode_.terms.fresh("unreturned", encode_.terms.z.int_sort()));
  run(code.body);
  in_ = std::move(caller);
  reached_ = reached_in_caller;
  return std::exchange(result_, result_of_caller).value();
}

} // namespace tdmacheck::proof
