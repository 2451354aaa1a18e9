#include "proof/encoder.hpp"

#include <algorithm>
#include <utility>

namespace tdmacheck::proof {
namespace {

using language::position;
using language::syntax::op;
using typed::expression;
using form = expression::form;
using sort = family::variable::sort;

polarity flipped(polarity sign) { return static_cast<polarity>(-static_cast<int>(sign)); }

[[noreturn]] void unsupported(const expression& e) {
  e.where.refuse("{} is not supported in a proof",
                 e.has_effects ? "a side effect in this place" : "this construct");
}

z3::expr as_number(const z3::expr& e, const position& where) {
  if (e.is_bool())
    return z3::ite(e, e.ctx().int_val(1), e.ctx().int_val(0));
  if (!e.is_arith())
    where.refuse("a node can only be compared with another, or index an array over the nodes");
  return e;
}

z3::expr as_truth(const z3::expr& e, const position& where) {
  return e.is_bool() ? e : as_number(e, where) != 0;
}

/// Gives both the same sort.
void unify(z3::expr& a, z3::expr& b, const position& where) {
  if (z3::eq(a.get_sort(), b.get_sort()))
    return;
  const bool real = a.is_real() || b.is_real();
  for (z3::expr* each : {&a, &b}) {
    *each = as_number(*each, where);
    if (real && each->is_int())
      *each = z3::to_real(*each);
  }
}

z3::expr chosen(const z3::expr& test, z3::expr then, z3::expr otherwise, const position& where) {
  unify(then, otherwise, where);
  return z3::ite(test, then, otherwise);
}

/// The name at the root of a place, then each element or field on the way to it.
std::vector<const expression*> path_to(const expression& place) {
  std::vector<const expression*> path{&place};
  while (path.back()->kind == form::element || path.back()->kind == form::field)
    path.push_back(path.back()->operands.data());
  std::ranges::reverse(path);
  return path;
}

} // namespace

environment environment::with(const symbol* name, const z3::expr& value) const {
  environment result = *this;
  result.bound.insert_or_assign(name, value);
  return result;
}

encoder::encoder(const script& written, const family& protocol, theory& logic, const model::constants& fixed)
    : proof(written), model(protocol), terms(logic), no_node(terms.fresh("nobody", terms.node_sort)) {
  for (const symbol* constant : proof.symbolic)
    add_symbolic(*constant, fixed);
  if (!proof.theory->names.empty())
    slots.emplace(terms, numbers_.at(proof.parameter("N")), numbers_.at(proof.parameter("C")),
                  tables_.at(proof.parameter("tsn")));
}

void encoder::add_symbolic(const symbol& constant, const model::constants& fixed) {
  z3::context& z = terms.z;
  const bool is_boolean = constant.of->leaf().kind == typed::type::form::boolean;
  std::vector<z3::sort> nodes;
  for (const typed::type* type = constant.of; type->element != nullptr; type = type->element)
    nodes.push_back(terms.node_sort);
  const auto given = fixed.find(constant.name);
  if (!nodes.empty())
    tables_.emplace(&constant,
                    terms.fresh_function(constant.name, nodes, is_boolean ? z.bool_sort() : z.int_sort()));
  else if (given != fixed.end())
    numbers_.emplace(&constant, z.int_val(given->second[0]));
  else if (is_boolean)
    numbers_.emplace(&constant, terms.fresh(constant.name, z.bool_sort()));
  else
    numbers_.emplace(&constant, terms.fresh_parameter(constant.name));
}

std::vector<z3::expr> encoder::values_of(const symbol* constant) {
  if (numbers_.contains(constant))
    return {numbers_.at(constant)};
  const z3::func_decl& table = tables_.at(constant);
  std::vector<z3::expr> values;
  for (const z3::expr& row : terms.node_terms()) {
    if (table.arity() == 1) {
      values.push_back(table(row));
      continue;
    }
    for (const z3::expr& column : terms.node_terms())
      values.push_back(table(row, column));
  }
  return values;
}

z3::sort encoder::sort_of(const family::variable& v) const {
  switch (v.kind) {
  case sort::clock: return terms.z.real_sort();
  case sort::boolean: return terms.z.bool_sort();
  default: return terms.z.int_sort();
  }
}

z3::expr encoder::truth(const expression& e, const environment& in, polarity sign) {
  return as_truth(value(e, in, sign), e.where);
}

z3::expr encoder::integer(const expression& e, const environment& in) {
  z3::expr result = as_number(value(e, in), e.where);
  if (!result.is_int())
    e.where.refuse("expected an integer, but this is a time");
  return result;
}

z3::expr encoder::node(const expression& e, const environment& in) {
  z3::expr result = value(e, in);
  if (!z3::eq(result.get_sort(), terms.node_sort))
    e.where.refuse("expected a node: a variable that ranges over nodes, or owner(slot)");
  return result;
}

environment encoder::around(const expression& name, const environment& in) {
  if (name.operands.empty())
    return in;
  return in.with(node_parameter(*name.named->owner), node(name.operands[0].operands[0], in));
}

cell encoder::cell_of(const expression& place, const environment& in) {
  const std::vector<const expression*> path = path_to(place);
  const expression& name = *path[0];
  if (name.kind != form::name || name.named->kind != symbol::role::variable || place.of->is_aggregate())
    unsupported(place);
  const std::size_t variable = model.number_of(name.named);
  if (path.size() > 1)
    return {variable, node(place.operands[1], in)};
  if (name.named->owner != nullptr)
    return {variable, around(name, in).bound.at(node_parameter(*name.named->owner))};
  return {variable, no_node};
}

z3::expr encoder::stored_by(const expression& update, const environment& in) {
  const expression& target = update.operands[0];
  const expression& source = update.operands[1];
  const bool is_boolean = target.of->kind == typed::type::form::boolean;
  if (update.kind != form::assign) {
    const z3::expr old = integer(target, in);
    const z3::expr changed = arithmetic(update, old, integer(source, in));
    return is_boolean ? as_truth(changed, update.where) : changed;
  }
  if (is_boolean)
    return truth(source, in);
  return target.of->is_time() ? z3::to_real(integer(source, in)) : integer(source, in);
}

z3::expr encoder::initial_value(const family::variable& v, const environment& in) {
  if (v.kind == sort::location) {
    const std::vector<typed::location>& all = v.declared->maker->body->locations;
    return terms.z.int_val(std::ranges::find(all, true, &typed::location::initial) - all.begin());
  }
  if (v.kind == sort::clock)
    return terms.z.real_val(0);
  const expression initial = v.declared->initial.value_or(typed::literal(0));
  return v.kind == sort::boolean ? truth(initial, in) : integer(initial, in);
}

z3::expr encoder::read_symbolic(const expression& place, const environment& in) {
  const std::vector<const expression*> path = path_to(place);
  if (path.size() == 1)
    return numbers_.at(path[0]->named);
  z3::expr_vector nodes(terms.z);
  for (const expression* step : std::span(path).subspan(1))
    nodes.push_back(node(step->operands[1], in));
  return tables_.at(path[0]->named)(nodes);
}

/// The part of the constant's `initial` value to which `path` leads. An index out of range is a run-time
/// error, of which nothing is known.
z3::expr encoder::select(const expression& initial, std::span<const expression* const> path,
                         const environment& inside, const environment& in) {
  if (path.empty())
    return value(initial, inside);
  const expression& step = *path[0];
  if (initial.kind != form::list)
    unsupported(step);
  if (step.kind == form::field)
    return select(initial.operands[static_cast<std::size_t>(step.value)], path.subspan(1), inside, in);
  const std::optional<typed::type::range>& indices = initial.of->index->values;
  const z3::expr offset =
      integer(step.operands[1], in) - (indices ? integer(indices->low, inside) : terms.z.int_val(0));
  z3::expr result = terms.fresh("outside", terms.z.int_sort());
  for (std::size_t k = 0; k < initial.operands.size(); ++k)
    result = chosen(offset == static_cast<int>(k), select(initial.operands[k], path.subspan(1), inside, in),
                    result, step.where);
  return result;
}

z3::expr encoder::read_fixed(const expression& place, const environment& in) {
  const std::vector<const expression*> path = path_to(place);
  const environment inside{.bound = around(*path[0], in).bound};
  return select(*path[0]->named->initial, std::span(path).subspan(1), inside, in);
}

z3::expr encoder::read(const expression& place, const environment& in) {
  const expression& name = *path_to(place)[0];
  if (name.kind != form::name || !(place.of->is_number() || place.of->is_time()))
    unsupported(place);
  const symbol& named = *name.named;
  if (named.kind == symbol::role::variable) {
    if (in.now == nullptr)
      place.where.refuse("only parameters can stand here, not a variable or location");
    const cell read_from = cell_of(place, in);
    return (*in.now)[read_from.variable](read_from.node);
  }
  if (named.is_symbolic)
    return read_symbolic(place, in);
  if (named.initial)
    return proof.is_of_theory(named) ? of_theory(name, {}) : read_fixed(place, in);
  if (&name != &place)
    unsupported(place);
  return around(name, in).bound.at(&named);
}

z3::expr encoder::of_theory(const expression& name, const std::vector<z3::expr>& arguments) {
  const std::optional<z3::expr> result = slots->apply(name.named->name, arguments);
  if (!result)
    unsupported(name);
  return *result;
}

z3::expr encoder::call(const expression& e, const environment& in, polarity sign) {
  const expression& name = e.operands[0];
  const symbol& callee = *name.named;
  const std::span arguments = std::span(e.operands).subspan(1);
  if (proof.is_of_theory(callee)) {
    std::vector<z3::expr> values;
    for (const expression& argument : arguments)
      values.push_back(integer(argument, in));
    return of_theory(name, values);
  }
  const std::vector<typed::statement>& body = callee.code->body.body;
  if (body.size() != 1 || body[0].kind != typed::statement::form::leave || !callee.of->is_number())
    e.where.refuse("in a proof a function must be one 'return' with an integer or a boolean");
  // Nothing in it can have an effect, so a reference is as good as a value.
  environment inner = around(name, in);
  for (std::size_t k = 0; k < arguments.size(); ++k)
    inner.bound.insert_or_assign(callee.code->parameters[k], value(arguments[k], in));
  return value(body[0].expressions[0], inner, sign);
}

z3::expr encoder::within(const typed::type& type, const z3::expr& number, const environment& in) {
  if (number.is_bool() || !number.is_arith() || !type.is_domain())
    return terms.z.bool_val(true);
  if (!type.values)
    return 0 <= number && number <= 1;
  return integer(type.values->low, in) <= number && number <= integer(type.values->high, in);
}

z3::expr encoder::quantified(bool all, std::span<const symbol* const> bound, const expression& body,
                             const environment& in, polarity sign) {
  if (bound.empty())
    return truth(body, in, sign);
  const symbol* first = bound[0];
  const bool over_nodes = proof.is_node_type(*first->of);
  if (sign == (all ? polarity::denied : polarity::asserted)) {
    const z3::expr choice =
        over_nodes ? terms.fresh_node(first->name) : terms.fresh(first->name, terms.z.int_sort());
    const z3::expr allowed = within(*first->of, choice, in);
    const z3::expr rest = quantified(all, bound.subspan(1), body, in.with(first, choice), sign);
    return all ? z3::implies(allowed, rest) : allowed && rest;
  }
  if (!over_nodes || (sign == polarity::mixed && !terms.nodes))
    first->where.refuse("a quantifier over {} is not supported in this place",
                        over_nodes ? "nodes" : "integers");
  std::vector<z3::expr> cases;
  for (const z3::expr& u : terms.node_terms()) {
    const z3::expr one = quantified(all, bound.subspan(1), body, in.with(first, u), sign);
    cases.push_back(all ? one : !one);
  }
  return all ? all_of(terms.z, cases) : !all_of(terms.z, cases);
}

z3::expr encoder::arithmetic(const expression& e, z3::expr a, z3::expr b) {
  a = as_number(a, e.where);
  b = as_number(b, e.where);
  unify(a, b, e.where);
  std::optional<z3::expr> result;
  switch (e.operation) {
  case op::add: result = a + b; break;
  case op::subtract: result = a - b; break;
  case op::multiply: result = terms.product(a, b); break;
  case op::minimum: result = z3::ite(a < b, a, b); break;
  case op::maximum: result = z3::ite(a > b, a, b); break;
  case op::remainder:
    if (a.is_int())
      result = terms.remainder(a, b);
    break;
  case op::divide: // C rounds towards zero, and so does Z3 if the dividend is not negative.
    if (a.is_int() && b.is_numeral())
      result = z3::ite(a >= 0, a / b, -(-a / b));
    break;
  default: break;
  }
  if (!result)
    e.where.refuse("this operator is not supported in a proof");
  if ((e.operation == op::divide || e.operation == op::remainder) && z3::eq(b, terms.z.int_val(0)) &&
      !terms.nodes)
    e.where.refuse("division by zero");
  return a.is_numeral() && b.is_numeral() ? result->simplify() : *result;
}

z3::expr encoder::comparison(const expression& e, const environment& in) {
  z3::expr a = value(e.operands[0], in);
  z3::expr b = value(e.operands[1], in);
  unify(a, b, e.where);
  if (e.operation == op::equal)
    return a == b;
  if (e.operation == op::not_equal)
    return a != b;
  a = as_number(a, e.where);
  b = as_number(b, e.where);
  switch (e.operation) {
  case op::less: return a < b;
  case op::less_equal: return a <= b;
  case op::greater_equal: return a >= b;
  default: return a > b;
  }
}

z3::expr encoder::by_form(const expression& e, const environment& in, polarity sign) {
  const std::vector<expression>& parts = e.operands;
  switch (e.kind) {
  case form::literal: return terms.z.int_val(e.value);
  case form::name:
  case form::element:
  case form::field: return read(e, in);
  case form::at_location:
    if (in.now == nullptr)
      e.where.refuse("only parameters can stand here, not a variable or location");
    return (*in.now)[model.number_of(parts[0].named)](node(parts[0].operands[0], in)) ==
           terms.z.int_val(e.value);
  case form::rate:
    if (!parts[0].of->is_real() && (parts[1].kind != form::literal || parts[1].value != 1))
      e.where.refuse("stopwatches (clock rates other than 1) are not supported");
    return terms.z.bool_val(true);
  case form::call: return call(e, in, sign);
  case form::absolute: {
    const z3::expr number = integer(parts[0], in);
    return z3::ite(number >= 0, number, -number);
  }
  case form::after: {
    environment later = in;
    later.now = std::exchange(later.next, nullptr);
    return integer(parts[0], later);
  }
  case form::arithmetic: {
    const z3::expr left = value(parts[0], in);
    return arithmetic(e, left, value(parts[1], in));
  }
  case form::comparison: return comparison(e, in);
  case form::truth: return truth(parts[0], in, sign);
  case form::negation: return !truth(parts[0], in, flipped(sign));
  case form::conjunction:
  case form::disjunction: {
    const z3::expr left = truth(parts[0], in, sign);
    const z3::expr right = truth(parts[1], in, sign);
    return e.kind == form::conjunction ? left && right : left || right;
  }
  case form::conditional: {
    const z3::expr test = truth(parts[0], in);
    const z3::expr then = value(parts[1], in);
    return chosen(test, then, value(parts[2], in), e.where);
  }
  case form::forall:
  case form::exists: return quantified(e.kind == form::forall, e.bound, parts[0], in, sign);
  default: unsupported(e);
  }
}

z3::expr encoder::value(const expression& e, const environment& in, polarity sign) {
  constexpr std::size_t max_translated = 20'000'000;
  constexpr std::size_t max_depth = 2'500;
  if (++translated_ > max_translated)
    e.where.refuse("one obligation expands to more than the limit of {} operations", max_translated);
  if (++depth_ > max_depth)
    e.where.refuse("constants and functions nest deeper than the limit of {} levels", max_depth);
  z3::expr result = by_form(e, in, sign);
  --depth_;
  return result;
}

} // namespace tdmacheck::proof
