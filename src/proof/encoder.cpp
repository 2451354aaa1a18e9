#include "proof/encoder.hpp"

#include <algorithm>
#include <utility>

namespace tdmacheck::proof {
namespace {

using syntax::expression;
using syntax::op;
using sort = family::variable::sort;

polarity flipped(polarity sign) { return static_cast<polarity>(-static_cast<int>(sign)); }

z3::expr as_number(const z3::expr& e, const language::position& where) {
  if (e.is_bool())
    return z3::ite(e, e.ctx().int_val(1), e.ctx().int_val(0));
  if (!e.is_arith())
    where.refuse("a node can only be compared with another, or index an array");
  return e;
}

/// Gives both the same sort.
void unify(z3::expr& a, z3::expr& b, const language::position& where) {
  if (z3::eq(a.get_sort(), b.get_sort()))
    return;
  const bool real = a.is_real() || b.is_real();
  for (z3::expr* each : {&a, &b})
    if (*each = as_number(*each, where); real && each->is_int())
      *each = z3::to_real(*each);
}

} // namespace

environment environment::with(const std::string& name, const z3::expr& value) const {
  environment result = *this;
  result.names.insert_or_assign(name, value);
  return result;
}

z3::sort encoder::sort_of(const family::variable& v) const {
  return v.kind == sort::clock ? t.z.real_sort() : v.kind == sort::boolean ? t.z.bool_sort() : t.z.int_sort();
}

z3::expr encoder::truth(const expression& e, const environment& in, polarity sign) {
  const z3::expr result = value(e, in, sign);
  return result.is_bool() ? result : as_number(result, e.where) != 0;
}

z3::expr encoder::number(const expression& e, const environment& in) {
  return as_number(value(e, in), e.where);
}

z3::expr encoder::integer(const expression& e, const environment& in) {
  z3::expr result = number(e, in);
  if (!result.is_int())
    e.where.refuse("expected an integer, but this is a time");
  return result;
}

z3::expr encoder::node(const expression& e, const environment& in) {
  z3::expr result = value(e, in);
  if (!z3::eq(result.get_sort(), t.node_sort))
    e.where.refuse("expected a node: a variable that ranges over nodes, or owner(slot)");
  return result;
}

z3::expr encoder::as_value_of(const family::variable& v, const expression& e, const environment& in) {
  return v.kind == sort::boolean ? truth(e, in)
         : v.kind == sort::clock ? z3::to_real(integer(e, in))
                                 : integer(e, in);
}

std::optional<std::pair<const family::variable*, z3::expr>> encoder::place(const expression& e,
                                                                           const environment& in) {
  if (e.kind == op::member && e.operands[0].kind == op::call && e.operands[0].operands.size() == 2) {
    const std::vector<expression>& process = e.operands[0].operands;
    if (const family::variable* local = model.find_variable(process[0].name + "." + e.name))
      return {{local, node(process[1], in)}};
    return std::nullopt;
  }
  const expression& head = e.kind == op::index ? e.operands[0] : e;
  if (head.kind != op::name || in.names.contains(head.name))
    return std::nullopt;
  if (const family::variable* local =
          in.process != nullptr ? model.find_variable(in.process->subject.name + "." + head.name) : nullptr)
    return e.kind == op::name ? std::optional(std::pair(local, in.names.at(in.process->parameters[0].name)))
                              : std::nullopt;
  const family::variable* global = model.find_variable(head.name);
  if (global == nullptr || global->owner != nullptr || global->per_node != (e.kind == op::index) ||
      fixed(head.name, in) != nullptr)
    return std::nullopt;
  return {{global, global->per_node ? node(e.operands[1], in) : no_node()}};
}

const syntax::declaration* encoder::fixed(const std::string& name, const environment& in) const {
  for (const std::string& key : {in.process != nullptr ? in.process->subject.name + "." + name : name, name})
    if (const auto found = model.fixed.find(key); found != model.fixed.end())
      return found->second;
  return nullptr;
}

/// The names that the body of a constant or function sees.
environment encoder::outside_of(const syntax::declaration& d, const expression& use,
                                const environment& in) const {
  if (in.calls > 16)
    use.where.refuse("constants and functions nest deeper than the limit of 16 levels");
  environment result{.now = in.now, .calls = in.calls + 1};
  if (in.process != nullptr &&
      std::ranges::any_of(in.process->locals, [&](const auto& local) { return &local == &d; })) {
    result.process = in.process;
    result.names.emplace(in.process->parameters[0].name, in.names.at(in.process->parameters[0].name));
  }
  return result;
}

z3::expr encoder::name(const expression& e, const environment& in) {
  if (const auto bound = in.names.find(e.name); bound != in.names.end())
    return bound->second;
  if (const syntax::declaration* constant = fixed(e.name, in)) {
    if (!constant->subject.initialiser || !constant->subject.dimensions.empty())
      e.where.refuse("only a constant with one value is supported here");
    return value(*constant->subject.initialiser, outside_of(*constant, e, in));
  }
  if (std::ranges::count(scalar_parameters, e.name) == 0 && e.name != "M")
    e.where.refuse("'{}' is not declared, or needs an index", e.name);
  return t.parameter(e.name);
}

z3::expr encoder::call(const expression& e, const environment& in, polarity sign) {
  const std::string& callee = e.operands[0].name;
  if (const syntax::declaration* f = fixed(callee, in)) {
    const std::vector<syntax::statement>& body = f->body.body;
    if (body.size() != 1 || body[0].kind != syntax::statement::form::leave || body[0].expressions.empty() ||
        f->parameters.size() + 1 != e.operands.size())
      e.where.refuse(
          "in a proof a function must be one 'return' with a value, called with all its arguments");
    environment inner = outside_of(*f, e, in);
    for (std::size_t k = 0; k < f->parameters.size(); ++k) {
      const bool boolean = f->parameters[k].of.kind == syntax::type::base::boolean;
      if (inner.names.contains(f->parameters[k].name))
        f->parameters[k].where.refuse("in a proof a parameter may not hide another");
      inner.names.emplace(f->parameters[k].name,
                          boolean ? truth(e.operands[k + 1], in) : value(e.operands[k + 1], in));
    }
    const expression& result = body[0].expressions[0];
    return f->subject.of.kind == syntax::type::base::boolean ? truth(result, inner, sign)
                                                             : value(result, inner);
  }
  if (e.operands.size() == 2 && callee == "after" && in.next != nullptr) {
    environment later = in;
    later.now = std::exchange(later.next, nullptr);
    return integer(e.operands[1], later);
  }
  if (e.operands.size() != 2 || (callee != "TX" && callee != "PREV" && callee != "owner"))
    e.where.refuse(
        "'{}' is not a definition or fact that can stand here, nor TX, PREV or owner with one argument",
        callee);
  const z3::expr slot = integer(e.operands[1], in);
  return callee == "TX" ? t.used(slot) : callee == "PREV" ? t.previous(slot) : t.owner(slot);
}

z3::expr encoder::within(const syntax::variable& bound, const z3::expr& value, const environment& in) {
  if (model.is_node_type(bound.of))
    return t.z.bool_val(true);
  if (bound.of.kind != syntax::type::base::integer || bound.of.range.empty())
    bound.where.refuse("a variable ranges over nodes, or over a range such as int[0, M]");
  return integer(bound.of.range[0], in) <= value && value <= integer(bound.of.range[1], in);
}

z3::expr encoder::quantified(bool all, std::span<const syntax::variable> bound, const expression& body,
                             const environment& in, polarity sign) {
  if (bound.empty())
    return truth(body, in, sign);
  const syntax::variable& first = bound[0];
  const bool over_nodes = model.is_node_type(first.of);
  if (sign == (all ? polarity::denied : polarity::asserted)) {
    const z3::expr chosen = over_nodes ? t.fresh_node(first.name) : t.fresh_integer(first.name);
    const z3::expr allowed = within(first, chosen, in);
    const z3::expr rest = quantified(all, bound.subspan(1), body, in.with(first.name, chosen), sign);
    return all ? z3::implies(allowed, rest) : allowed && rest;
  }
  if (!over_nodes || (sign == polarity::mixed && !t.nodes))
    first.where.refuse("a quantifier over {} is not supported in this place",
                       over_nodes ? "nodes" : "integers");
  z3::expr_vector cases(t.z);
  for (const z3::expr& u : std::vector(t.node_terms()))
    cases.push_back(quantified(all, bound.subspan(1), body, in.with(first.name, u), sign));
  return cases.empty()       ? t.z.bool_val(all)
         : cases.size() == 1 ? cases[0]
         : all               ? z3::mk_and(cases)
                             : z3::mk_or(cases);
}

z3::expr encoder::binary(const expression& e, const environment& in) {
  z3::expr a = value(e.operands[0], in);
  z3::expr b = value(e.operands[1], in);
  unify(a, b, e.where);
  if (e.kind == op::equal || e.kind == op::not_equal)
    return e.kind == op::equal ? a == b : a != b;
  a = as_number(a, e.where);
  b = as_number(b, e.where);
  switch (e.kind) {
  case op::add: return a + b;
  case op::subtract: return a - b;
  case op::multiply: return t.product(a, b);
  case op::minimum: return z3::ite(a < b, a, b);
  case op::maximum: return z3::ite(a > b, a, b);
  case op::less: return a < b;
  case op::less_equal: return a <= b;
  case op::greater_equal: return a >= b;
  case op::greater: return a > b;
  default: break;
  }
  if (e.kind == op::remainder && a.is_int())
    return t.remainder(a, b);
  if (e.kind == op::divide && a.is_int() && e.operands[1].kind == op::literal && e.operands[1].value > 0)
    return z3::ite(a >= 0, a / b, -(-a / b));
  e.where.refuse("this operator is not supported in a proof");
}

z3::expr encoder::value(const expression& e, const environment& in, polarity sign) {
  constexpr std::size_t max_translated = 20'000'000;
  if (++translated_ > max_translated)
    e.where.refuse("one obligation expands to more than the limit of {} operations", max_translated);
  const auto read = [&](const std::string& key, const z3::expr& at) {
    if (in.now == nullptr)
      e.where.refuse("only parameters can stand here, not a variable or location");
    return in.now->at(key)(at);
  };
  if (const auto found = place(e, in))
    return read(found->first->key, found->second);
  const std::vector<expression>& parts = e.operands;
  switch (e.kind) {
  case op::literal: return t.z.int_val(e.value);
  case op::name: return name(e, in);
  case op::call: return call(e, in, sign);
  case op::index:
    if (root_name(e) == "tsn" && parts[0].kind == op::name)
      return t.tsn(node(parts[1], in));
    if (root_name(e) == "link" && parts[0].kind == op::index && parts[0].operands[0].kind == op::name) {
      const z3::expr from = node(parts[0].operands[1], in);
      return t.link(from, node(parts[1], in));
    }
    e.where.refuse("'{}' is not an array with an element per node", root_name(e));
  case op::member: {
    const family::variable* at =
        parts[0].operands.size() == 2 ? model.find_variable(parts[0].operands[0].name) : nullptr;
    if (parts[0].kind != op::call || at == nullptr || at->kind != sort::location)
      e.where.refuse("expected a process of a node before the dot, as in Radio(i).WAIT");
    return read(at->key, node(parts[0].operands[1], in)) == location_number(*at->owner, e.name, e.where);
  }
  case op::negate: return -number(parts[0], in);
  case op::logical_not: return !truth(parts[0], in, flipped(sign));
  case op::logical_and:
  case op::logical_or:
  case op::imply: {
    const z3::expr a = truth(parts[0], in, e.kind == op::imply ? flipped(sign) : sign);
    const z3::expr b = truth(parts[1], in, sign);
    return e.kind == op::imply ? z3::implies(a, b) : e.kind == op::logical_and ? a && b : a || b;
  }
  case op::conditional: {
    const z3::expr test = truth(parts[0], in);
    z3::expr a = value(parts[1], in);
    z3::expr b = value(parts[2], in);
    unify(a, b, e.where);
    return z3::ite(test, a, b);
  }
  case op::forall:
  case op::exists: return quantified(e.kind == op::forall, e.bound, parts[0], in, sign);
  default:
    if (parts.size() != 2)
      e.where.refuse("this construct is not supported in a proof");
    return binary(e, in);
  }
}

} // namespace tdmacheck::proof
