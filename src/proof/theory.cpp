#include "proof/theory.hpp"

#include "smt/solver.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tdmacheck::proof {

void add_once(std::vector<z3::expr>& terms, const z3::expr& term) {
  if (std::ranges::none_of(terms, [&](const z3::expr& other) { return z3::eq(other, term); }))
    terms.push_back(term);
}

z3::expr all_of(z3::context& z, const std::vector<z3::expr>& formulas) {
  // SMT-LIB has no conjunction of fewer than two.
  if (formulas.size() < 2)
    return formulas.empty() ? z.bool_val(true) : formulas[0];
  z3::expr_vector parts(z);
  for (const z3::expr& formula : formulas)
    parts.push_back(formula);
  return z3::mk_and(parts);
}

theory::theory(std::optional<int> node_count, bool native_products)
    : z(smt::terms()), nodes(node_count), node_sort(nodes ? z.int_sort() : z.uninterpreted_sort("Node")),
      native_products_(native_products) {
  for (int k = 0; k < nodes.value_or(0); ++k)
    node_terms_.push_back(z.int_val(k));
}

std::string theory::fresh_name(const std::string& stem) { return fmt::format("{}.{}", stem, ++symbols_); }

z3::expr theory::fresh(const std::string& stem, const z3::sort& sort) {
  return z.constant(fresh_name(stem).c_str(), sort);
}

z3::func_decl theory::fresh_function(const std::string& stem, const std::vector<z3::sort>& domain,
                                     const z3::sort& range) {
  return z.function(fresh_name(stem).c_str(), static_cast<unsigned>(domain.size()), domain.data(), range);
}

z3::expr theory::fresh_parameter(const std::string& stem) {
  z3::expr parameter = fresh(stem, z.int_sort());
  parameters_.push_back({parameter, fresh_function("times." + stem, {z.int_sort()}, z.int_sort()), {}});
  return parameter;
}

z3::expr theory::fresh_node(const std::string& stem) {
  z3::expr node = fresh(stem, node_sort);
  if (nodes)
    side_conditions.push_back(0 <= node && node < *nodes);
  add_node_term(node);
  return node;
}

void theory::add_node_term(const z3::expr& node) {
  if (!nodes)
    add_once(node_terms_, node);
}

theory::multiples* theory::multiples_of(const z3::expr& factor) {
  const auto found =
      std::ranges::find_if(parameters_, [&](const multiples& m) { return z3::eq(m.factor, factor); });
  return found == parameters_.end() ? nullptr : &*found;
}

z3::expr theory::times(const multiples& of, const z3::expr& a) const {
  return native_products_ ? a * of.factor : of.function(a);
}

z3::expr theory::product(const z3::expr& a, const z3::expr& b) {
  if (a.is_numeral() || b.is_numeral() || !a.is_int())
    return a * b;
  multiples* of = multiples_of(b);
  const z3::expr& other = of != nullptr ? a : b;
  if (of == nullptr)
    of = multiples_of(a);
  if (of == nullptr)
    return a * b;
  add_once(of->arguments, z.int_val(0));
  add_once(of->arguments, other);
  return times(*of, other);
}

z3::expr theory::remainder(const z3::expr& a, const z3::expr& b) {
  // Z3's remainder is never negative, whatever the signs.
  z3::expr far = z3::ite(a >= 0, z3::mod(a, b), -z3::mod(-a, b));
  if (b.is_numeral())
    return far;
  if (!nodes) {
    if (!remainder_)
      remainder_ = fresh_function("remainder", {z.int_sort(), z.int_sort()}, z.int_sort());
    far = (*remainder_)(a, b);
  }
  // A counter that wraps around needs only these two cases, which are linear.
  return z3::ite(-b < a && a < b, a, z3::ite(b <= a && a < 2 * b, a - b, far));
}

void theory::add_axioms(const multiples& of, const z3::expr& a, const z3::expr& b,
                        std::vector<z3::expr>& out) const {
  const z3::expr& p = of.factor;
  out.push_back(z3::implies(p >= 0 && a < b, times(of, a) + p <= times(of, b)));
  out.push_back(z3::implies(a + 1 == b, times(of, a) + p == times(of, b)));
  if (!native_products_)
    return;
  // The rearrangement inequality, which some solvers do not find in real products by themselves.
  for (const multiples& other : parameters_)
    if (&other != &of && !other.arguments.empty())
      out.push_back(z3::implies(a <= b && other.factor <= p,
                                times(other, b) - times(other, a) <= times(of, b) - times(of, a)));
}

std::vector<z3::expr> theory::product_axioms() {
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
