#include "proof/encoder.hpp"

#include "proof/conversions.hpp"
#include "proof/execution.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

using language::syntax::op;
using typed::expression;
using form = expression::form;
using sort = family::variable::sort;

z3::expr as_integer(const z3::expr& e, const language::position& where) {
  z3::expr result = as_number(e, where);
  if (!result.is_int())
    where.refuse("expected an integer, but this is a time");
  return result;
}

polarity flipped(polarity sign) {
  if (sign == polarity::asserted)
    return polarity::denied;
  if (sign == polarity::denied)
    return polarity::asserted;
  return polarity::mixed;
}

} // namespace

environment environment::with(const symbol* name, const z3::expr& value) const {
  environment result = *this;
  result.bound.insert_or_assign(name, value);
  return result;
}

term_factory terms_for(const family& model, std::optional<int> node_count, products multiplication) {
  if (model.has_numbered_nodes)
    return {node_count, multiplication, model.ids.first};
  return {node_count, multiplication};
}

encoder::encoder(const script& written, const family& protocol, term_factory& factory,
                 const model::constants& fixed)
    : proof(written), model(protocol), terms(factory), no_node(terms.fresh("nobody", terms.node_sort)) {
  for (const symbol* constant : proof.symbolic)
    add_symbolic(*constant, fixed);
  if (proof.background != nullptr)
    background = proof.background->encode(terms, constants_);
  if (!model.has_numbered_nodes)
    return;
  if (model.ids.is_open())
    terms.set_last_id(constants_.numbers.at(model.ids.size->name) + terms.z.int_val(model.ids.last_offset));
  else
    terms.set_last_id(terms.z.int_val(model.ids.first + model.ids.count({}) - 1));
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
  return as_integer(value(e, in), e.where);
}

z3::expr encoder::node(const expression& e, const environment& in) {
  z3::expr result = value(e, in);
  if (model.has_numbered_nodes)
    result = as_integer(result, e.where);
  else if (!z3::eq(result.get_sort(), terms.node_sort))
    e.where.refuse("expected a node: a variable that ranges over nodes, or owner(slot)");
  if (notes_nodes)
    terms.add_node_term(result);
  return result;
}

z3::expr encoder::index(const typed::type& domain, const expression& e, const environment& in) {
  if (proof.is_node_type(domain))
    return node(e, in);
  return integer(e, in);
}

z3::expr encoder::stored_by(const expression& update, const z3::expr& operand, const environment& in) {
  const expression& target = update.operands[0];
  const language::position& where = update.operands[1].where;
  z3::expr stored = operand;
  if (update.kind != form::assign)
    stored = arithmetic(update, integer(target, in), as_integer(operand, where));
  if (target.of->kind == typed::type::form::boolean)
    return as_truth(stored, where);
  if (target.of->is_time())
    return z3::to_real(as_integer(stored, where));
  return as_integer(stored, where);
}

z3::expr encoder::initial_value(const family::variable& v, const environment& in) {
  if (v.kind == sort::location) {
    const std::vector<typed::location>& all = v.declared->maker->body->locations;
    return terms.z.int_val(std::ranges::find(all, true, &typed::location::initial) - all.begin());
  }
  if (v.kind == sort::clock)
    return terms.z.real_val(0);
  const expression initial = typed::initial_value_of(*v.declared);
  if (v.kind == sort::boolean)
    return truth(initial, in);
  return integer(initial, in);
}

z3::expr encoder::of_theory(const expression& name, const std::vector<z3::expr>& arguments) {
  assert(background != nullptr);
  const std::optional<z3::expr> result = background->apply(name.named->name, arguments);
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
  if (e.has_effects || !callee.of->is_number())
    unsupported(e);
  // Only in a lone 'return' does a quantifier have a known polarity.
  const std::vector<typed::statement>& body = callee.code->body.body;
  if (body.size() == 1 && body[0].kind == typed::statement::form::leave)
    return value(body[0].expressions[0], inside_call(e, in), sign);
  return execution(*this, in).result_of_call(e);
}

/// Only a function without effects may take a reference, which is then as good as a value.
environment encoder::inside_call(const expression& call, const environment& in) {
  const expression& name = call.operands[0];
  environment inner = around(name, in);
  for (std::size_t k = 1; k < call.operands.size(); ++k)
    inner.bound.insert_or_assign(name.named->code->parameters[k - 1], value(call.operands[k], in));
  return inner;
}

z3::expr encoder::in_domain(const typed::type& type, const z3::expr& term, const environment& in) {
  if (proof.is_node_type(type))
    return terms.is_node(term);
  return within(type, term, in);
}

z3::expr encoder::any_value_of(const symbol& bound) {
  if (proof.is_node_type(*bound.of))
    return terms.fresh_node(bound.name);
  return terms.fresh(bound.name, terms.z.int_sort());
}

z3::expr encoder::within(const typed::type& type, const z3::expr& number, const environment& in) {
  if (number.is_bool() || !number.is_arith() || !type.is_domain())
    return terms.z.bool_val(true);
  if (!type.values)
    return 0 <= number && number <= 1;
  return integer(type.values->low, in) <= number && number <= integer(type.values->high, in);
}

/// Skolemisation: the solver picks the value of the first bound name.
z3::expr encoder::for_chosen_value(quantifier kind, std::span<const symbol* const> bound,
                                   const expression& body, const environment& in, polarity sign) {
  assert(sign != polarity::mixed);
  const symbol* first = bound[0];
  const z3::expr choice = any_value_of(*first);
  const z3::expr allowed = within(*first->of, choice, in);
  const z3::expr rest = quantified(kind, bound.subspan(1), body, in.with(first, choice), sign);
  if (kind == quantifier::universal)
    return z3::implies(allowed, rest);
  return allowed && rest;
}

/// Instantiation: the first bound name runs over the node terms. For all node counts these are only some of
/// the nodes, which is sound only if the polarity is known.
z3::expr encoder::over_node_terms(quantifier kind, std::span<const symbol* const> bound,
                                  const expression& body, const environment& in, polarity sign) {
  assert(terms.nodes || sign != polarity::mixed);
  std::vector<z3::expr> cases;
  for (const z3::expr& u : terms.node_terms()) {
    z3::expr holds = quantified(kind, bound.subspan(1), body, in.with(bound[0], u), sign);
    // Some node meets the body if not all fail it.
    if (kind == quantifier::existential)
      holds = !holds;
    cases.push_back(provided(terms.is_node(u), holds));
  }
  if (kind == quantifier::universal)
    return all_of(terms.z, cases);
  return !all_of(terms.z, cases);
}

z3::expr encoder::quantified(quantifier kind, std::span<const symbol* const> bound, const expression& body,
                             const environment& in, polarity sign) {
  if (bound.empty())
    return truth(body, in, sign);
  const bool solver_may_choose = (kind == quantifier::universal && sign == polarity::denied) ||
                                 (kind == quantifier::existential && sign == polarity::asserted);
  if (solver_may_choose)
    return for_chosen_value(kind, bound, body, in, sign);
  const symbol& first = *bound[0];
  if (!proof.is_node_type(*first.of))
    first.where.refuse("a quantifier over integers is not supported in this place");
  if (sign == polarity::mixed && !terms.nodes)
    first.where.refuse("a quantifier over ids is not supported in this place");
  return over_node_terms(kind, bound, body, in, sign);
}

/// Nothing if the operator is not supported for these operands.
std::optional<z3::expr> encoder::operated(op operation, const z3::expr& a, const z3::expr& b) {
  assert(a.is_arith() && z3::eq(a.get_sort(), b.get_sort()));
  switch (operation) {
  case op::add: return a + b;
  case op::subtract: return a - b;
  case op::multiply: return terms.product(a, b);
  case op::minimum: return z3::ite(a < b, a, b);
  case op::maximum: return z3::ite(a > b, a, b);
  case op::remainder:
    if (!a.is_int())
      return std::nullopt;
    return terms.remainder(a, b);
  case op::divide:
    if (!a.is_int() || !b.is_numeral())
      return std::nullopt;
    // C rounds towards zero, and so does Z3 if the dividend is not negative.
    return z3::ite(a >= 0, a / b, -(-a / b));
  default: return std::nullopt;
  }
}

z3::expr encoder::arithmetic(const expression& e, z3::expr a, z3::expr b) {
  a = as_number(a, e.where);
  b = as_number(b, e.where);
  unify(a, b, e.where);
  const std::optional<z3::expr> result = operated(e.operation, a, b);
  if (!result)
    e.where.refuse("this operator is not supported in a proof");
  const bool divides = e.operation == op::divide || e.operation == op::remainder;
  // For a fixed node count, the zero may be a value that is only being tried for a constant.
  if (divides && z3::eq(b, terms.z.int_val(0)) && !terms.nodes)
    e.where.refuse("division by zero");
  if (a.is_numeral() && b.is_numeral())
    return result->simplify();
  return *result;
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
  default: assert(e.operation == op::greater); return a > b;
  }
}

/// Where the order matters for the numbers of fresh symbols, operands are translated in statements of their
/// own.
z3::expr encoder::by_form(const expression& e, const environment& in, polarity sign) {
  const std::vector<expression>& parts = e.operands;
  switch (e.kind) {
  case form::literal: return terms.z.int_val(e.value);
  case form::name:
  case form::element:
  case form::field: return read(e, in);
  case form::at_location: return is_at_location(e, in);
  case form::rate:
    if (!parts[0].of->is_real() && (parts[1].kind != form::literal || parts[1].value != 1))
      e.where.refuse("stopwatches (clock rates other than 1) are not supported in a proof");
    return terms.z.bool_val(true);
  case form::call: return call(e, in, sign);
  case form::absolute: {
    const z3::expr number = integer(parts[0], in);
    return z3::ite(number >= 0, number, -number);
  }
  case form::after: {
    environment later = in;
    later.now = in.next;
    later.next = nullptr;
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
    if (e.kind == form::conjunction)
      return left && right;
    return left || right;
  }
  case form::conditional: {
    const z3::expr test = truth(parts[0], in);
    const z3::expr then = value(parts[1], in);
    return chosen(test, then, value(parts[2], in), e.where);
  }
  case form::forall: return quantified(quantifier::universal, e.bound, parts[0], in, sign);
  case form::exists: return quantified(quantifier::existential, e.bound, parts[0], in, sign);
  default: unsupported(e);
  }
}

void encoder::descend(const language::position& where) {
  constexpr std::size_t max_translated = 20'000'000;
  constexpr std::size_t max_depth = 2'500;
  if (++translated_ > max_translated)
    where.refuse("one obligation expands to more than the limit of {} operations", max_translated);
  if (++depth_ > max_depth)
    where.refuse("constants and functions nest deeper than the limit of {} levels", max_depth);
}

z3::expr encoder::value(const expression& e, const environment& in, polarity sign) {
  descend(e.where);
  z3::expr result = by_form(e, in, sign);
  ascend();
  return result;
}

} // namespace tdmacheck::proof
