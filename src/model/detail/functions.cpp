#include "model/detail/translator.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::model::detail {
namespace {

using syntax::op;
using form = meaning::form;
using type_form = data_type::form;
using statement_form = syntax::statement::form;

bool is_timed_or_channel(const data_type& type) {
  return type.leaf().kind == type_form::clock || type.leaf().kind == type_form::channel;
}

} // namespace

void translator::declare_function(const syntax::declaration& declared, scope& in) {
  const syntax::variable& subject = declared.subject;
  function& f = functions_.emplace_back();
  scope inner{&in, in.prefix + subject.name + "()."};
  for (const syntax::variable& parameter : declared.parameters) {
    const type_ref type = type_of(parameter, inner);
    const auto first = static_cast<cell_id>(net_.code.cells.size());
    meaning local =
        allocate(inner.prefix + parameter.name, parameter.reference ? integer_type({0, max_cells}) : type,
                 cell::role::local, parameter.where);
    if (type->leaf().kind == type_form::real)
      local = {.kind = form::real};
    else if (parameter.reference) // Its cell holds the argument's address.
      local = {.kind = form::object, .term = as_number(local, parameter.where), .type = type};
    local.read_only = parameter.of.constant;
    f.parameters.push_back({type, first, parameter.reference, parameter.of.constant});
    define(inner, parameter.name, parameter.where, std::move(local));
  }
  f.result_type = type_of(subject, in);
  f.result = static_cast<cell_id>(net_.code.cells.size());
  const bool has_result = f.result_type->kind != type_form::nothing;
  if (has_result)
    allocate("the result of " + in.prefix + subject.name, f.result_type, cell::role::local, subject.where);

  current_function_ = &f;
  f.body = statement(declared.body, inner);
  current_function_ = nullptr;
  build_.locate(subject.where);
  if (has_result)
    f.body = build_.pair(opcode::sequence, f.body, build_.plain(opcode::no_result, program::zero));
  // Defined only now, so that it cannot call itself.
  define(in, subject.name, subject.where, {.kind = form::function, .in_state = f.uses_state, .callee = &f});
}

term_id translator::loop(const syntax::statement& s, const scope& in) {
  scope inner{&in, in.prefix};
  if (s.kind == statement_form::for_each) {
    const syntax::variable& bound = s.variables[0];
    const interval domain = domain_of(bound, in);
    meaning counter = allocate(in.prefix + bound.name, integer_type(domain), cell::role::local, bound.where);
    counter.read_only = true;
    inner.names[bound.name] = counter;
    const term_id body = statement(s.body[0], inner);
    const term_id more = build_.binary(op::less, as_number(counter, s.where), build_.number(domain.high));
    const term_id next =
        build_.pair(opcode::sequence, build_.modify(op::add, counter.term, program::one, false), body);
    const term_id start = build_.plain(opcode::store, counter.term, build_.number(domain.low));
    return build_.chain(opcode::sequence, std::array{start, body, build_.plain(opcode::loop, more, next)});
  }
  const bool counted = s.kind == statement_form::for_loop;
  const term_id start = counted ? resolve(s.expressions[0], in).term : program::zero;
  const term_id more = number(s.expressions[counted ? 1 : 0], in);
  term_id body = statement(s.body[0], inner);
  if (counted)
    body = build_.pair(opcode::sequence, body, resolve(s.expressions[2], in).term);
  build_.locate(s.where);
  return build_.pair(opcode::sequence, s.kind == statement_form::do_loop ? body : start,
                     build_.plain(opcode::loop, more, body));
}

term_id translator::statement(const syntax::statement& s, scope& in) {
  std::vector<term_id> steps;
  switch (s.kind) {
  case statement_form::evaluate: return resolve(s.expressions[0], in).term;
  case statement_form::block: {
    scope inner{&in, in.prefix};
    for (const syntax::statement& part : s.body)
      steps.push_back(statement(part, inner));
    return build_.chain(opcode::sequence, steps);
  }
  case statement_form::define_type:
    for (const syntax::variable& declared : s.variables)
      define(in, declared.name, declared.where, {.kind = form::type, .type = type_of(declared, in)});
    return program::zero;
  case statement_form::declare:
    for (const syntax::variable& declared : s.variables) {
      meaning local =
          allocate(in.prefix + declared.name, type_of(declared, in), cell::role::local, declared.where);
      if (declared.initialiser)
        steps.push_back(initialisation(local, *declared.initialiser, in));
      else if (local.kind == form::object)
        steps.push_back(build_.plain(opcode::clear, local.term, program::zero, local.type->size));
      // Without a value it starts at 0, and what is derived from its range must allow for that.
      for (std::size_t k = 1; !declared.initialiser && local.type && k <= local.type->size; ++k) {
        const interval range = net_.code.cells[net_.code.cells.size() - k].range;
        if (!range.contains(0))
          declared.where.refuse("the initial value 0 is outside the range [{}, {}]", range.low, range.high);
      }
      local.read_only = declared.of.constant;
      if (local.read_only && declared.initialiser && local.type && local.type->kind == type_form::integer)
        if (const auto value = build_.known(net_.code.terms[steps.back()].b);
            value && local.type->range.contains(*value))
          local = {.term = build_.number(*value)};
      define(in, declared.name, declared.where, std::move(local));
    }
    return build_.chain(opcode::sequence, steps);
  case statement_form::branch: {
    const term_id test = number(s.expressions[0], in);
    for (const syntax::statement& arm : s.body) {
      scope inner{&in, in.prefix};
      steps.push_back(statement(arm, inner));
    }
    steps.resize(2, program::zero);
    return build_.choose(test, steps[0], steps[1]);
  }
  case statement_form::leave: {
    const function& f = *current_function_;
    if (s.expressions.empty() != (f.result_type->kind == type_form::nothing))
      s.where.refuse("a function returns a value exactly if it is not void");
    const meaning result{.kind = f.result_type->kind == type_form::real ? form::real : form::object,
                         .term = build_.number(f.result),
                         .type = f.result_type};
    return build_.plain(opcode::leave, s.expressions.empty()
                                           ? program::zero
                                           : assign(result, resolve(s.expressions[0], in), s.where));
  }
  default: return loop(s, in);
  }
}

meaning translator::call_function(const function& callee, const syntax::expression& e, const scope& in) {
  if (e.operands.size() - 1 != callee.parameters.size())
    e.where.refuse("the function takes {}", counted(std::ssize(callee.parameters), "argument"));
  // An argument may call this very function, so each waits in a cell of its own until all are known.
  std::vector<term_id> steps;
  std::vector<term_id> passes;
  bool foldable = !callee.uses_state;
  for (std::size_t k = 0; k < callee.parameters.size(); ++k) {
    const function::parameter& parameter = callee.parameters[k];
    const position& where = e.operands[k + 1].where;
    meaning argument = resolve(e.operands[k + 1], in);
    type_ref passed = parameter.type;
    if (passed->leaf().kind == type_form::real)
      continue;
    if (parameter.reference && parameter.read_only && argument.kind == form::number) {
      const meaning copy = allocate("an argument", passed, cell::role::local, where);
      steps.push_back(assign(copy, argument, where));
      argument = copy;
    }
    if (argument.kind == form::object && argument.type->kind == type_form::integer && !parameter.reference)
      argument = {.term = as_number(argument, where)};
    const auto fixed = build_.known(argument.term);
    foldable = foldable && fixed &&
               (argument.kind == form::number ||
                (argument.kind == form::object && !is_timed_or_channel(*argument.type) &&
                 net_.code.cells[static_cast<cell_id>(*fixed)].kind == cell::role::constant));
    if (parameter.reference) {
      if (argument.kind != form::object || !compatible(*argument.type, *passed, false) ||
          (argument.read_only && !parameter.read_only))
        where.refuse("a reference parameter needs a variable of its own type");
      argument = {.term = argument.term};
      passed = integer_type({0, max_cells});
    }
    if (callee.parameters.size() > 1 && !fixed) {
      const meaning waiting = allocate("an argument", passed, cell::role::local, where);
      steps.push_back(assign(waiting, argument, where));
      argument = waiting;
    }
    passes.push_back(assign({form::object, build_.number(parameter.first), passed}, argument, where));
  }
  steps.insert(steps.end(), passes.begin(), passes.end());

  build_.locate(e.where);
  meaning result{form::object, build_.number(callee.result), callee.result_type, true};
  if (callee.result_type->kind == type_form::integer)
    result = {.term = as_number(result, e.where)};
  else if (callee.result_type->kind == type_form::nothing || callee.result_type->kind == type_form::real)
    result = {.kind = callee.result_type->kind == type_form::real ? form::real : form::nothing};
  result.term = build_.plain(opcode::invoke, callee.body, result.term);
  if (result.kind == form::object) { // A second call in the same expression would overwrite the result.
    const meaning kept = allocate("a result", result.type, cell::role::local, e.where);
    result.term = assign(kept, result, e.where);
  }
  result.term = build_.pair(opcode::sequence, build_.chain(opcode::sequence, steps), result.term);
  if (foldable && result.kind == form::number)
    result.term = build_.fold(result.term);
  return result;
}

meaning translator::call(const syntax::expression& e, const scope& in) {
  const syntax::expression& name = e.operands[0];
  meaning callee = resolve(name, in);
  if (callee.kind == form::real)
    return callee;
  if (callee.kind == form::function && callee.callee != nullptr)
    return call_function(*callee.callee, e, in);
  if (callee.kind == form::function) {
    if (e.operands.size() != 2)
      e.where.refuse("'{}' takes one argument", name.name);
    const term_id x = number(e.operands[1], in);
    build_.locate(e.where);
    if (name.name == "assert")
      return {.kind = form::nothing, .term = build_.plain(opcode::require, x)};
    const meaning copy =
        allocate("an argument", integer_type({-INT64_MAX, INT64_MAX}), cell::role::local, e.where);
    const term_id first = build_.known(x) ? x : assign(copy, {.term = x}, e.where);
    const term_id again = build_.known(x) ? x : as_number(copy, e.where);
    return {.term = build_.binary(op::maximum, first, build_.binary(op::subtract, program::zero, again))};
  }
  if (callee.kind != form::process_template || !in_query_)
    e.where.refuse("only a function can be called");
  std::vector<std::string> arguments;
  for (std::size_t k = 1; k < e.operands.size(); ++k)
    arguments.push_back(std::to_string(constant(e.operands[k], in)));
  const std::string full_name = fmt::format("{}({})", name.name, join(arguments, ","));
  const auto found = process_scopes_.find(full_name);
  if (found == process_scopes_.end())
    e.where.refuse("the system has no process {}", full_name);
  return {.kind = form::process, .members = &found->second};
}

} // namespace tdmacheck::model::detail
