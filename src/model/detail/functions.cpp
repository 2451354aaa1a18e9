#include "model/detail/translator.hpp"

#include <cassert>

namespace tdmacheck::model::detail {
namespace {

using syntax::op;
using typed::expression;
using statement_form = typed::statement::form;

/// Nothing can change it while a function runs, so a copy is as good as the original.
bool is_immutable(const expression& e) {
  const typed::symbol* root = typed::root_of(e);
  return !e.is_place || e.kind == expression::form::call ||
         (root != nullptr && root->read_only && !root->is_reference);
}

} // namespace

void translator::declare_function(const typed::symbol& declared) {
  routine& made = routines_.emplace_back();
  const std::string outer_prefix = current_->prefix;
  try {
    translate_function(declared, made);
  } catch (const input_error& error) {
    made.refusal = error.what();
  }
  current_routine_ = nullptr;
  current_->prefix = outer_prefix;
  current_->bindings[&declared] = {.in_state = made.uses_state, .callee = &made};
}

void translator::translate_function(const typed::symbol& declared, routine& made) {
  const std::string full_name = current_->prefix + declared.name;
  current_->prefix = full_name + "().";
  for (const typed::symbol* parameter : declared.code->parameters) {
    const type_ref type = made.parameter_types.emplace_back(layout_of(*parameter->of));
    place& storage = made.parameters.emplace_back();
    const std::string name = current_->prefix + parameter->name;
    if (parameter->is_reference) { // Its cell holds the argument's address.
      storage = allocate(name, integer_type({0, max_cells}), cell::role::local, parameter->where);
      current_->bindings[parameter].storage = {.address = load(storage), .type = type};
    } else {
      storage = allocate(name, type, cell::role::local, parameter->where);
      current_->bindings[parameter].storage = storage;
    }
  }
  const bool has_result = declared.of->is_scalar() || declared.of->is_aggregate();
  if (has_result)
    made.result =
        allocate("the result of " + full_name, layout_of(*declared.of), cell::role::local, declared.where);

  current_routine_ = &made;
  made.body = statement(declared.code->body);
  build_.locate(declared.where);
  if (declared.of->kind != typed::type::form::nothing)
    made.body = build_.pair(opcode::sequence, made.body, build_.plain(opcode::no_result, program::zero));
}

term_id translator::declare_local(const typed::symbol& declared) {
  if (declared.kind == typed::symbol::role::type) {
    declare_type(declared);
    return program::zero;
  }
  const type_ref type = layout_of(*declared.of);
  binding local{.storage =
                    allocate(current_->prefix + declared.name, type, cell::role::local, declared.where)};
  term_id start = program::zero;
  if (declared.initial) {
    start = assignment(local.storage, *declared.initial, declared.initial->where);
    // A constant may give the size of a later array, so its value has to be known now.
    const term& stored = net_.code.terms[start];
    if (declared.read_only && declared.of->is_number())
      if (const auto known = build_.known(stored.b); known && type->range.contains(*known))
        local.value = stored.b;
  } else {
    start = default_assignment(local.storage);
  }
  current_->bindings[&declared] = local;
  return start;
}

/// The counter is raised only while it is below its last value, so that it never leaves its range.
term_id translator::for_each_loop(const typed::statement& s) {
  const typed::symbol& bound = *s.declared[0];
  const type_ref type = layout_of(*bound.of);
  const place counter = allocate(current_->prefix + bound.name, type, cell::role::local, bound.where);
  current_->bindings[&bound] = {.storage = counter};
  const term_id body = statement(s.body[0]);
  build_.locate(s.where);
  const term_id start = build_.plain(opcode::store, counter.address, build_.number(type->range.low));
  const term_id more = build_.binary(op::less, load(counter), build_.number(type->range.high));
  const term_id next =
      build_.pair(opcode::sequence, build_.modify(op::add, counter.address, program::one, {}), body);
  return build_.chain(opcode::sequence, std::array{start, body, build_.plain(opcode::loop, more, next)});
}

term_id translator::loop(const typed::statement& s) {
  const bool counted = s.kind == statement_form::for_loop;
  term_id start = program::zero;
  const typed::expression* goes_on = &s.expressions.front();
  if (counted) {
    assert(s.expressions.size() == 3); // start; condition; step
    start = effects(s.expressions[0]);
    goes_on = &s.expressions[1];
  }
  const term_id more = value(*goes_on);
  term_id body = statement(s.body[0]);
  if (counted)
    body = build_.pair(opcode::sequence, body, effects(s.expressions[2]));
  if (s.kind == statement_form::do_loop)
    start = body;
  build_.locate(s.where);
  return build_.pair(opcode::sequence, start, build_.plain(opcode::loop, more, body));
}

term_id translator::statement(const typed::statement& s) {
  std::vector<term_id> steps;
  switch (s.kind) {
  case statement_form::evaluate: return effects(s.expressions[0]);
  case statement_form::block:
    for (const typed::statement& part : s.body)
      steps.push_back(statement(part));
    return build_.chain(opcode::sequence, steps);
  case statement_form::declare:
    for (const typed::symbol* declared : s.declared)
      steps.push_back(declare_local(*declared));
    return build_.chain(opcode::sequence, steps);
  case statement_form::branch: {
    const term_id test = value(s.expressions[0]);
    const term_id then = statement(s.body[0]);
    term_id otherwise = program::zero;
    if (s.body.size() == 2)
      otherwise = statement(s.body[1]);
    return unless_unknown(build_.choose(test, then, otherwise), s);
  }
  case statement_form::leave: {
    assert(current_routine_ != nullptr);
    term_id result = program::zero;
    if (current_routine_->result.type)
      result = assignment(current_routine_->result, s.expressions[0], s.where);
    else if (!s.expressions.empty()) // A string.
      result = effects(s.expressions[0]);
    return build_.plain(opcode::leave, result);
  }
  case statement_form::for_each: return for_each_loop(s);
  default: return unless_unknown(loop(s), s);
  }
}

/// What is read through a reference is taken to lie in the parameter's range, so the argument's range has to.
place translator::referred_to(const expression& argument, const typed::symbol& parameter,
                              const type_ref& type) {
  if (argument.is_place) {
    place original = place_of(argument);
    if (type->kind == data_type::form::channel || fits_into(*original.type, *type))
      return original;
    if (!parameter.read_only || !is_immutable(argument))
      argument.where.refuse(
          "the reference parameter '{}' needs a variable of its own type, whose range is no "
          "wider than the parameter's",
          parameter.name);
  }
  const place copy = allocate("an argument", type, cell::role::local, argument.where);
  return {build_.pair(opcode::sequence, assignment(copy, argument, argument.where), copy.address), type};
}

/// An argument may call this very function, or change what an earlier one read. So each but the last waits in
/// a cell of its own until all are known.
term_id translator::pass_arguments(const expression& e, const routine& callee, bool& all_constant) {
  const std::vector<const typed::symbol*>& parameters = e.operands[0].named->code->parameters;
  std::vector<term_id> evaluations;
  std::vector<term_id> handovers;
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const typed::symbol& parameter = *parameters[k];
    const expression& argument = e.operands[k + 1];
    const place& target = callee.parameters[k];
    const bool is_copied = !parameter.is_reference && parameter.of->is_aggregate();
    term_id passed = program::zero;
    if (parameter.is_reference) {
      passed = referred_to(argument, parameter, callee.parameter_types[k]).address;
    } else if (is_copied) {
      place original = place_of(argument);
      if (!compatible(*original.type, *target.type))
        argument.where.refuse("the two sides have different types");
      passed = original.address;
    } else {
      passed = value(argument);
    }
    const std::optional<std::int64_t> known = build_.known(passed);
    if (parameter.is_reference || is_copied)
      all_constant &= known && !argument.of->leaf().is_time() &&
                      argument.of->leaf().kind != typed::type::form::channel &&
                      net_.code.cells[static_cast<cell_id>(*known)].kind == cell::role::constant;
    else
      all_constant &= known.has_value();

    build_.locate(argument.where);
    const auto put = [&](const place& into, term_id what) {
      if (is_copied)
        return build_.plain(opcode::copy, into.address, what, into.type->size);
      return build_.plain(opcode::store, into.address, what);
    };
    if (k + 1 == parameters.size()) {
      evaluations.push_back(put(target, passed));
    } else if (known && !is_copied) {
      handovers.push_back(put(target, passed));
    } else {
      const place waiting = allocate("an argument", target.type, cell::role::local, argument.where);
      evaluations.push_back(put(waiting, passed));
      if (is_copied)
        handovers.push_back(put(target, waiting.address));
      else
        handovers.push_back(put(target, load(waiting)));
    }
  }
  evaluations.insert(evaluations.end(), handovers.begin(), handovers.end());
  return build_.chain(opcode::sequence, evaluations);
}

term_id translator::call(const expression& e) {
  const routine& callee = *binding_of(e.operands[0]).callee;
  if (!callee.refusal.empty())
    throw input_error("{}", callee.refusal);
  bool foldable = !callee.uses_state;
  const term_id arguments = pass_arguments(e, callee, foldable);
  build_.locate(e.where);
  term_id result = callee.result.address;
  if (e.of->is_scalar())
    result = load(callee.result);
  result = build_.plain(opcode::invoke, callee.body, result);
  if (e.of->is_aggregate()) { // A second call in the same expression would overwrite the result.
    const place kept = allocate("a result", callee.result.type, cell::role::local, e.where);
    result = build_.plain(opcode::copy, kept.address, result, kept.type->size);
  }
  result = build_.pair(opcode::sequence, arguments, result);
  if (foldable && e.of->is_scalar())
    return build_.fold(result);
  return result;
}

} // namespace tdmacheck::model::detail
