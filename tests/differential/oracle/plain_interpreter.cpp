#include "differential/oracle/plain_interpreter.hpp"

#include <stdexcept>

namespace tdmacheck::test::plain {
namespace {

using form = expression::form;

const scope* find(std::string_view name, const scope& names) {
  for (const scope* entry = &names; *entry != nullptr; entry = &(*entry)->outer)
    if ((*entry)->name == name)
      return entry;
  return nullptr;
}

scope extend(const scope& names, binding added, std::optional<construct> shadowing) {
  if (shadowing && find(added.name, names) != nullptr)
    added.counts_as.set(static_cast<std::size_t>(*shadowing));
  added.outer = names;
  return std::make_shared<const binding>(std::move(added));
}

int below(int limit, int value) {
  if (value < 0 || value >= limit)
    throw std::logic_error("the generator let a value leave its range");
  return value;
}

construct kind_of_template_parameter(const variable& parameter) {
  if (parameter.reference)
    return construct::reference_template_parameter;
  if (parameter.constant)
    return construct::constant_template_parameter;
  return construct::value_template_parameter;
}

} // namespace

const scope& interpreter::look_up(const std::string& name, const scope& names) {
  const scope* found = find(name, names);
  if (found == nullptr)
    throw std::logic_error("the generator did not declare " + name);
  seen |= (*found)->counts_as;
  return *found;
}

scope interpreter::fix(const std::string& name, int value, const scope& names, construct shadowing) {
  return extend(names, {.name = name, .fixed = value}, shadowing);
}

scope interpreter::declare(const std::vector<declaration>& declarations, scope names,
                           std::optional<construct> shadowing) {
  for (const declaration& declared : declarations) {
    if (const auto* f = std::get_if<function>(&declared)) {
      names = extend(names, {.name = f->name, .code = f}, shadowing);
    } else {
      const auto& v = std::get<variable>(declared);
      names = extend(names, {.name = v.name, .at = create(v, names)}, shadowing);
    }
  }
  return names;
}

scope interpreter::instantiate(const automaton& a, const std::vector<expression>& arguments,
                               const scope& globals) {
  scope names = globals;
  for (std::size_t k = 0; const variable& parameter : a.parameters) {
    binding bound{.name = parameter.name, .at = pass(parameter, arguments.at(k++), globals)};
    bound.counts_as.set(static_cast<std::size_t>(kind_of_template_parameter(parameter)));
    names = extend(names, bound, construct::template_parameter_shadows);
  }
  return declare(a.declarations, names, construct::template_local_shadows);
}

place interpreter::allocate(type of, const values& initial) {
  std::vector<int>& memory = of == type::clock ? now.clocks : now.cells;
  const place fresh{.of = of, .address = memory.size()};
  memory.resize(memory.size() + size_of(of));
  store(fresh, initial);
  return fresh;
}

place interpreter::create(const variable& v, const scope& names) {
  if (v.initial)
    return allocate(v.of, contents(*v.initial, names));
  if (v.of == type::turn)
    return allocate(v.of, {1});
  return allocate(v.of, values(size_of(v.of)));
}

place interpreter::pass(const variable& parameter, const expression& argument, const scope& names) {
  if (parameter.reference)
    return locate(argument, names);
  return allocate(parameter.of, contents(argument, names));
}

void interpreter::store(place target, const values& stored) {
  switch (target.of) {
  case type::clock: now.clocks.at(target.address) = stored.at(0) * ticks_per_unit; break;
  case type::real: break; // No verdict depends on a double.
  case type::digit: now.cells.at(target.address) = below(digits, stored.at(0)); break;
  case type::flag: now.cells.at(target.address) = below(2, stored.at(0)); break;
  default:
    for (std::size_t k = 0; k < size_of(target.of); ++k)
      now.cells.at(target.address + k) = stored.at(k);
  }
}

place interpreter::locate(const expression& e, const scope& names) {
  if (e.kind == form::name)
    return look_up(e.name, names)->at;
  if (e.kind == form::member)
    return locate(e.operands[0], look_up(e.name, names)->members);
  const place whole = locate(e.operands.at(0), names);
  if (e.kind == form::element) {
    if (e.operands[1].kind != form::number)
      note(construct::variable_index);
    const type of = element_of(whole.of);
    return {.of = of, .address = whole.address + below(digits, evaluate(e.operands[1], names)) * size_of(of)};
  }
  note(construct::field);
  std::size_t address = whole.address;
  for (const field& part : record_fields) {
    if (e.name == part.name)
      return {.of = part.of, .address = address};
    address += size_of(part.of);
  }
  throw std::logic_error("a record has no field " + e.name);
}

interpreter::values interpreter::contents(const expression& e, const scope& names) {
  values all;
  switch (e.kind) {
  case form::call: return call(e, names);
  case form::list:
    for (const expression& item : e.operands)
      for (const int value : contents(item, names))
        all.push_back(value);
    return all;
  case form::name:
    if (const std::optional<int> fixed = look_up(e.name, names)->fixed)
      return {*fixed};
    [[fallthrough]];
  case form::element:
  case form::field:
  case form::member: {
    const place from = locate(e, names);
    for (std::size_t k = 0; k < size_of(from.of); ++k)
      all.push_back(now.cells.at(from.address + k));
    return all;
  }
  default: return {evaluate(e, names)};
  }
}

int interpreter::evaluate(const expression& e, const scope& names) {
  switch (e.kind) {
  case form::number:
  case form::truth: return e.value;
  case form::half: return 0;
  case form::location: return now.locations.at(look_up(e.name, names)->at.address) == e.value;
  case form::deadlock: return deadlocked;
  case form::negation: return evaluate(e.operands[0], names) == 0;
  case form::binary: return evaluate_binary(e, names);
  case form::clock_test: return test_clock(e, names);
  case form::quantifier: return quantify(e, names);
  case form::assignment: return assign(e, names);
  case form::prefix:
  case form::postfix: return increment(e, names);
  case form::choice:
    if (evaluate(e.operands[0], names) != 0)
      return evaluate(e.operands[1], names);
    return evaluate(e.operands[2], names);
  case form::same: {
    note(construct::whole_comparison);
    const values left = contents(e.operands[0], names);
    return e.op->apply(left == contents(e.operands[1], names), 1);
  }
  default: return contents(e, names).at(0);
  }
}

int interpreter::evaluate_binary(const expression& e, const scope& names) {
  const std::size_t before = assignments_;
  const std::string_view spelling = e.op->spelling;
  const int left = evaluate(e.operands[0], names);
  if (spelling == "&&" && left == 0) {
    if (e.operands[0].kind == form::clock_test)
      note(construct::stop_at_clock_test);
    return 0;
  }
  if ((spelling == "||" && left != 0) || (spelling == "imply" && left == 0))
    return 1;
  const int right = evaluate(e.operands[1], names);
  if (assignments_ != before)
    note(construct::effect_in_operand);
  return e.op->apply(left, right);
}

int interpreter::test_clock(const expression& e, const scope& names) {
  int ticks = now.clocks.at(locate(e.operands[0], names).address);
  if (e.operands.size() == 3) {
    note(construct::clock_difference);
    ticks -= now.clocks.at(locate(e.operands[1], names).address);
  }
  const expression& bound = e.operands.back();
  if (bound.kind == form::element && bound.operands[1].kind != form::number &&
      locate(bound, names).of == type::length)
    note(construct::table_clock_bound);
  else if (bound.kind != form::number)
    note(construct::variable_clock_bound);
  return e.op->apply(ticks, evaluate(bound, names) * ticks_per_unit);
}

int interpreter::quantify(const expression& e, const scope& names) {
  int joined = e.op->spelling == "&&";
  for (int digit = 0; digit < digits; ++digit)
    joined = e.op->apply(joined,
                         evaluate(e.operands[0], fix(e.name, digit, names, construct::quantifier_shadows)));
  return joined;
}

int interpreter::assign(const expression& e, const scope& names) {
  const place target = locate(e.operands[0], names);
  if (const expression& sum = e.operands[1]; target.of == type::clock && sum.op == &operation_spelled("+")) {
    const int source = now.clocks.at(locate(sum.operands[0], names).address);
    now.clocks.at(target.address) = source + evaluate(sum.operands[1], names) * ticks_per_unit;
    return 0;
  }
  const std::size_t before = assignments_;
  values stored = contents(e.operands[1], names);
  if (e.op != nullptr) {
    note(target.of == type::flag ? construct::compound_on_flag : construct::compound_on_digit);
    stored = {e.op->apply(now.cells.at(target.address), stored.at(0))};
  }
  if (stored.size() > 1)
    note(construct::whole_assignment);
  if (target.of == type::real && assignments_ != before)
    note(construct::effect_into_double);
  store(target, stored);
  ++assignments_;
  return stored[0];
}

int interpreter::increment(const expression& e, const scope& names) {
  note(construct::increment);
  const place target = locate(e.operands[0], names);
  const int old = now.cells.at(target.address);
  store(target, {e.op->apply(old, 1)});
  ++assignments_;
  if (e.kind == form::postfix)
    return old;
  return now.cells[target.address];
}

interpreter::values interpreter::call(const expression& e, const scope& names) {
  // A function sees the names of the place where it was declared, not those of its caller.
  scope inside = look_up(e.name, names);
  const function& called = *inside->code;
  const std::size_t cells = now.cells.size();
  const std::size_t before = assignments_;
  for (std::size_t k = 0; const variable& parameter : called.parameters) {
    note(parameter.reference ? construct::reference_argument : construct::value_argument);
    inside = extend(inside, {.name = parameter.name, .at = pass(parameter, e.operands.at(k++), names)},
                    construct::function_parameter_shadows);
  }
  if (assignments_ != before)
    note(construct::effect_in_argument);
  const std::optional<values> result = execute(called.body, inside);
  now.cells.resize(cells);
  if (called.result == type::none)
    return {0};
  note(construct::result);
  return result.value();
}

std::optional<interpreter::values> interpreter::execute(const statement& s, scope names) {
  using kind = statement::form;
  switch (s.kind) {
  case kind::evaluate: evaluate(s.expressions[0], names); return std::nullopt;
  case kind::result:
    if (s.expressions.empty())
      return values{};
    return contents(s.expressions[0], names);
  case kind::branch:
    if (evaluate(s.expressions[0], names) != 0)
      return execute(s.body[0], names);
    if (s.body.size() > 1)
      return execute(s.body[1], names);
    return std::nullopt;
  case kind::each_digit:
    note(construct::each_digit_loop);
    for (int digit = 0; digit < digits; ++digit)
      if (auto result = execute(s.body[0], fix(s.name, digit, names, construct::block_local_shadows)))
        return result;
    return std::nullopt;
  case kind::block:
    for (const variable& local : s.locals)
      names = extend(names, {.name = local.name, .at = create(local, names)}, construct::block_local_shadows);
    for (const statement& inner : s.body)
      if (auto result = execute(inner, names))
        return result;
    return std::nullopt;
  default: return repeat(s, names);
  }
}

std::optional<interpreter::values> interpreter::repeat(const statement& loop, const scope& names) {
  if (loop.kind == statement::form::for_loop) {
    for (evaluate(loop.expressions[0], names); evaluate(loop.expressions[1], names) != 0;
         evaluate(loop.expressions[2], names)) {
      note(construct::for_loop);
      if (auto result = execute(loop.body[0], names))
        return result;
    }
    return std::nullopt;
  }
  const bool tests_last = loop.kind == statement::form::do_loop;
  for (bool untested = tests_last; untested || evaluate(loop.expressions[0], names) != 0; untested = false) {
    note(tests_last ? construct::do_loop : construct::while_loop);
    if (auto result = execute(loop.body[0], names))
      return result;
  }
  return std::nullopt;
}

} // namespace tdmacheck::test::plain
