#include "proof/theory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace tdmacheck::proof {
namespace {

void add_once(std::vector<z3::expr>& terms, const z3::expr& term) {
  if (std::ranges::none_of(terms, [&](const z3::expr& other) { return z3::eq(other, term); }))
    terms.push_back(term);
}

} // namespace

theory::theory(z3::context& context, std::optional<int> node_count, bool native_products)
    : z(context), nodes(node_count), node_sort(nodes ? z.int_sort() : z.uninterpreted_sort("Node")),
      ranges(z), native_products_(native_products), tsn_(z.function("tsn", node_sort, z.int_sort())),
      link_(z.function("link", node_sort, node_sort, z.bool_sort())) {
  if (nodes)
    fix("N", *nodes);
  for (int k = 0; k < nodes.value_or(0); ++k)
    node_terms_.push_back(z.int_val(k));
}

void theory::fix(const std::string& name, std::int64_t value) {
  parameters_.emplace_back(name, z.int_val(value));
}

z3::expr theory::parameter(const std::string& name) {
  for (const auto& [known, value] : parameters_)
    if (known == name)
      return value;
  z3::expr value = z.int_const(("par." + name).c_str());
  parameters_.emplace_back(name, value);
  if (name == "M" && nodes) {
    z3::expr attained = z.bool_val(false);
    for (const z3::expr& u : node_terms_) {
      const z3::expr since = gap(previous(tsn(u)), tsn(u));
      ranges.push_back(since <= value);
      attained = attained || since == value;
    }
    ranges.push_back(attained);
  }
  return value;
}

void theory::add_node_term(const z3::expr& node) {
  if (!nodes)
    add_once(node_terms_, node);
}

z3::expr theory::fresh_node(const std::string& name) {
  z3::expr node =
      z.constant(fmt::format("{}.{}", name.substr(0, name.find('!')), ++fresh_).c_str(), node_sort);
  if (nodes)
    ranges.push_back(0 <= node && node < *nodes);
  add_node_term(node);
  return node;
}

z3::expr theory::fresh_integer(const std::string& name) {
  return z.int_const(fmt::format("{}.{}", name.substr(0, name.find('!')), ++fresh_).c_str());
}

z3::expr theory::gap(const z3::expr& a, const z3::expr& b) {
  return z3::ite(a < b, b - a, b - a + parameter("C"));
}

z3::expr theory::owner(const z3::expr& slot) {
  z3::expr found = nodes ? node_terms_[0] : z.function("owner", z.int_sort(), node_sort)(slot);
  for (int k = 1; k < nodes.value_or(0); ++k)
    found = z3::ite(tsn(z.int_val(k)) == slot, z.int_val(k), found);
  add_once(owners_, found);
  return found;
}

z3::expr theory::previous(const z3::expr& slot) {
  add_once(previous_of_, slot);
  if (!nodes)
    return z.function("PREV", z.int_sort(), z.int_sort())(slot);
  z3::expr nearest = tsn(node_terms_[0]);
  for (int k = 1; k < *nodes; ++k)
    nearest = z3::ite(gap(tsn(z.int_val(k)), slot) < gap(nearest, slot), tsn(z.int_val(k)), nearest);
  return nearest;
}

z3::expr theory::times(const z3::expr& factor, const z3::expr& a) {
  return native_products_
             ? a * factor
             : z.function(("times." + factor.to_string()).c_str(), z.int_sort(), z.int_sort())(a);
}

z3::expr theory::product(const z3::expr& a, const z3::expr& b) {
  const auto is_parameter = [&](const z3::expr& e) {
    return std::ranges::any_of(parameters_, [&](const auto& known) { return z3::eq(known.second, e); });
  };
  if (a.is_numeral() || b.is_numeral() || !a.is_int() || (!is_parameter(a) && !is_parameter(b)))
    return a * b;
  const z3::expr& factor = is_parameter(b) ? b : a;
  const z3::expr& other = is_parameter(b) ? a : b;
  auto known = std::ranges::find_if(products_, [&](const multiples& m) { return z3::eq(m.factor, factor); });
  add_once((known != products_.end() ? *known : products_.emplace_back(multiples{factor, {z.int_val(0)}}))
               .arguments,
           other);
  return times(factor, other);
}

z3::expr theory::remainder(const z3::expr& a, const z3::expr& b) {
  const z3::expr far = nodes || b.is_numeral()
                           ? z3::ite(a >= 0, z3::mod(a, b), -z3::mod(-a, b))
                           : z.function("remainder", z.int_sort(), z.int_sort(), z.int_sort())(a, b);
  return z3::ite(-b < a && a < b, a, z3::ite(b <= a && a < 2 * b, a - b, far));
}

z3::expr theory::slots_proper(const z3::expr& a, const z3::expr& b) {
  return in_frame(tsn(a)) && z3::implies(tsn(a) == tsn(b), a == b);
}

z3::expr_vector theory::slot_axioms() {
  z3::expr_vector axioms(z);
  const z3::expr longest = parameter("M");
  axioms.push_back(1 <= longest && longest <= parameter("C"));
  const std::vector<z3::expr> slots = previous_of_;
  for (const z3::expr& s : slots)
    axioms.push_back(z3::implies(in_frame(s), used(previous(s)) && gap(previous(s), s) <= longest));

  std::vector<z3::expr> known = node_terms_;
  const auto witness = [&](int k) {
    return nodes ? z.int_val(k % *nodes) : z.constant(fmt::format("witness.{}", k).c_str(), node_sort);
  };
  axioms.push_back(z3::implies(parameter("N") >= 2, witness(0) != witness(1)));
  axioms.push_back(z3::implies(parameter("N") >= 3, witness(0) != witness(2) && witness(1) != witness(2)));
  for (int k = 0; k < 3; ++k)
    add_once(known, witness(k));
  for (const z3::expr& u : owners_)
    add_once(known, u);
  for (const z3::expr& u : known) {
    axioms.push_back(in_frame(tsn(u)) && owner(tsn(u)) == u);
    for (const z3::expr& s : slots)
      axioms.push_back(z3::implies(in_frame(s), gap(previous(s), s) <= gap(tsn(u), s)));
  }
  return axioms;
}

z3::expr_vector theory::product_axioms() {
  z3::expr_vector axioms(z);
  for (const auto& [p, arguments] : products_) {
    axioms.push_back(times(p, arguments[0]) == 0);
    for (const z3::expr& a : arguments)
      for (const z3::expr& b : arguments)
        if (!z3::eq(a, b)) {
          axioms.push_back(z3::implies(p >= 0 && a < b, times(p, a) + p <= times(p, b)));
          axioms.push_back(z3::implies(a + 1 == b, times(p, a) + p == times(p, b)));
          // The rearrangement inequality, which some solvers do not find in real products by themselves.
          for (const multiples& other : native_products_ ? std::span(products_) : std::span<multiples>())
            if (const z3::expr& q = other.factor; !z3::eq(p, q))
              axioms.push_back(
                  z3::implies(a <= b && q <= p, times(q, b) - times(q, a) <= times(p, b) - times(p, a)));
        }
  }
  return axioms;
}

} // namespace tdmacheck::proof
