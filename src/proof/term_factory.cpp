#include "proof/term_factory.hpp"

#include "smt/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

z3::sort sort_of_nodes(z3::context& z, bool are_integers) {
  if (are_integers)
    return z.int_sort();
  return z.uninterpreted_sort("Node");
}

bool is_among(const std::vector<z3::expr>& terms, const z3::expr& term) {
  return std::ranges::any_of(terms, [&](const z3::expr& other) { return z3::eq(other, term); });
}

} // namespace

void add_once(std::vector<z3::expr>& terms, const z3::expr& term) {
  if (!is_among(terms, term))
    terms.push_back(term);
}

z3::expr both(const z3::expr& a, const z3::expr& b) {
  if (a.is_true())
    return b;
  if (b.is_true())
    return a;
  return a && b;
}

z3::expr provided(const z3::expr& a, const z3::expr& b) {
  if (a.is_true())
    return b;
  return z3::implies(a, b);
}

z3::expr all_of(z3::context& z, const std::vector<z3::expr>& formulas) {
  // SMT-LIB has no conjunction of fewer than two.
  if (formulas.empty())
    return z.bool_val(true);
  if (formulas.size() == 1)
    return formulas[0];
  z3::expr_vector parts(z);
  for (const z3::expr& formula : formulas)
    parts.push_back(formula);
  return z3::mk_and(parts);
}

term_factory::term_factory(std::optional<int> node_count, products multiplication,
                           std::optional<std::int64_t> first_id)
    : z(smt::terms()), nodes(node_count), node_sort(sort_of_nodes(z, nodes || first_id)),
      multiplication_(multiplication), first_id_(first_id) {
  for (int k = 0; k < nodes.value_or(0); ++k)
    node_terms_.push_back(z.int_val(first_id.value_or(0) + k));
  certain_nodes_ = node_terms_;
}

void term_factory::set_last_id(const z3::expr& last) {
  last_id_ = last;
  // A range without a value is no type, so there is no such model.
  side_conditions.push_back(z.int_val(first_id_.value()) <= last);
}

z3::expr term_factory::is_node(const z3::expr& term) const {
  if (!first_id_ || is_among(certain_nodes_, term))
    return z.bool_val(true);
  return z.int_val(*first_id_) <= term && term <= last_id_.value();
}

std::string term_factory::fresh_name(const std::string& stem) {
  return fmt::format("{}.{}", stem, ++symbols_);
}

z3::expr term_factory::fresh(const std::string& stem, const z3::sort& sort) {
  return z.constant(fresh_name(stem).c_str(), sort);
}

z3::func_decl term_factory::fresh_function(const std::string& stem, const std::vector<z3::sort>& domain,
                                           const z3::sort& range) {
  return z.function(fresh_name(stem).c_str(), static_cast<unsigned>(domain.size()), domain.data(), range);
}

z3::expr term_factory::fresh_parameter(const std::string& stem) {
  z3::expr parameter = fresh(stem, z.int_sort());
  const z3::func_decl function = fresh_function("times." + stem, {z.int_sort()}, z.int_sort());
  parameters_.push_back({.factor = parameter, .function = function});
  return parameter;
}

z3::expr term_factory::fresh_node(const std::string& stem) {
  z3::expr node = fresh(stem, node_sort);
  if (first_id_)
    side_conditions.push_back(is_node(node));
  else if (nodes)
    side_conditions.push_back(0 <= node && node < *nodes);
  certain_nodes_.push_back(node);
  add_node_term(node);
  return node;
}

void term_factory::add_node_term(const z3::expr& node) {
  assert(z3::eq(node.get_sort(), node_sort));
  if (!nodes)
    add_once(node_terms_, node);
}

term_factory::multiples* term_factory::multiples_of(const z3::expr& factor) {
  const auto found =
      std::ranges::find_if(parameters_, [&](const multiples& m) { return z3::eq(m.factor, factor); });
  if (found == parameters_.end())
    return nullptr;
  return &*found;
}

z3::expr term_factory::times(const multiples& of, const z3::expr& a) const {
  assert(a.is_int());
  if (multiplication_ == products::native)
    return a * of.factor;
  return of.function(a);
}

z3::expr term_factory::product(const z3::expr& a, const z3::expr& b) {
  if (a.is_numeral() || b.is_numeral() || !a.is_int())
    return a * b;
  const auto noted_product = [&](multiples& of, const z3::expr& other) {
    add_once(of.arguments, z.int_val(0));
    add_once(of.arguments, other);
    return times(of, other);
  };
  if (multiples* of = multiples_of(b))
    return noted_product(*of, a);
  if (multiples* of = multiples_of(a))
    return noted_product(*of, b);
  return a * b;
}

z3::expr term_factory::remainder(const z3::expr& a, const z3::expr& b) {
  assert(a.is_int() && b.is_int());
  // Z3's remainder is never negative, whatever the signs.
  z3::expr in_general = z3::ite(a >= 0, z3::mod(a, b), -z3::mod(-a, b));
  if (b.is_numeral())
    return in_general;
  if (!nodes) {
    if (!remainder_)
      remainder_ = fresh_function("remainder", {z.int_sort(), z.int_sort()}, z.int_sort());
    in_general = (*remainder_)(a, b);
  }
  // A counter that wraps around needs only these two cases, which are linear.
  return z3::ite(-b < a && a < b, a, z3::ite(b <= a && a < 2 * b, a - b, in_general));
}

void term_factory::add_axioms(const multiples& of, const z3::expr& a, const z3::expr& b,
                              std::vector<z3::expr>& out) const {
  const z3::expr& p = of.factor;
  // If p >= 0 and a < b, then a·p + p <= b·p; and (a + 1)·p = a·p + p.
  out.push_back(z3::implies(p >= 0 && a < b, times(of, a) + p <= times(of, b)));
  out.push_back(z3::implies(a + 1 == b, times(of, a) + p == times(of, b)));
  if (multiplication_ != products::native)
    return;
  // The rearrangement inequality, which some solvers do not find in real products by themselves.
  for (const multiples& other : parameters_)
    if (&other != &of && !other.arguments.empty())
      out.push_back(z3::implies(a <= b && other.factor <= p,
                                times(other, b) - times(other, a) <= times(of, b) - times(of, a)));
}

std::vector<z3::expr> term_factory::product_axioms() {
  std::vector<z3::expr> axioms;
  for (const multiples& of : parameters_) {
    if (!of.arguments.empty())
      axioms.push_back(times(of, z.int_val(0)) == 0);
    for (const z3::expr& a : of.arguments)
      for (const z3::expr& b : of.arguments)
        if (!z3::eq(a, b))
          add_axioms(of, a, b, axioms);
  }
  return axioms;
}

} // namespace tdmacheck::proof
