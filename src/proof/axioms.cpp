#include "proof/axioms.hpp"

#include "proof/query.hpp"

namespace tdmacheck::proof {
namespace {

/// No axiom of products speaks of more than two parameters and two arguments.
z3::expr refutation_of_product_axioms() {
  term_factory integers(std::nullopt, products::native);
  z3::context& z = integers.z;
  const std::array factors{integers.fresh_parameter("p"), integers.fresh_parameter("q")};
  for (const z3::expr& argument : {integers.fresh("a", z.int_sort()), integers.fresh("b", z.int_sort())})
    for (const z3::expr& factor : factors)
      integers.product(argument, factor);
  return !all_of(z, integers.product_axioms());
}

axiom_check decided(axiom_check check, const z3::expr& refutation, bool keep_smt2, const budget& limits) {
  if (keep_smt2)
    check.smt2 = smt::to_smt2({&refutation, 1});
  smt::solver solver({.effort = solver_effort});
  solver.add(refutation);
  switch (solver.check(limits)) {
  case z3::unsat: check.state = status::proved; break;
  case z3::sat: check.state = status::refuted; break;
  case z3::unknown: check.state = status::open; break;
  }
  return check;
}

} // namespace

std::vector<axiom_check> check_axioms(const script& proof, bool keep_smt2, const budget& limits) {
  const axiom_check of_products{
      .name = "products", .subject = "by a parameter", .extent = "for all integers"};
  std::vector<axiom_check> checks{decided(of_products, refutation_of_product_axioms(), keep_smt2, limits)};
  if (proof.background != nullptr) {
    const background_theory::wording words = proof.background->words();
    const axiom_check of_theory{.name = words.name, .subject = words.subject, .extent = words.extent};
    checks.push_back(decided(of_theory, proof.background->refutation_of_axioms(), keep_smt2, limits));
  }
  return checks;
}

} // namespace tdmacheck::proof
