#include "proof/conversions.hpp"

#include <cassert>

namespace tdmacheck::proof {

using language::position;

void unsupported(const language::typed::expression& e) {
  if (e.has_effects)
    e.where.refuse("a side effect in this place is not supported in a proof");
  e.where.refuse("this construct is not supported in a proof");
}

z3::expr as_number(const z3::expr& e, const position& where) {
  if (e.is_bool())
    return z3::ite(e, e.ctx().int_val(1), e.ctx().int_val(0));
  if (!e.is_arith())
    where.refuse("a node can only be compared with another, or index an array over the nodes");
  return e;
}

z3::expr as_truth(const z3::expr& e, const position& where) {
  if (e.is_bool())
    return e;
  return as_number(e, where) != 0;
}

void unify(z3::expr& a, z3::expr& b, const position& where) {
  if (z3::eq(a.get_sort(), b.get_sort()))
    return;
  const bool either_is_real = a.is_real() || b.is_real();
  for (z3::expr* each : {&a, &b}) {
    *each = as_number(*each, where);
    if (either_is_real && each->is_int())
      *each = z3::to_real(*each);
  }
  assert(z3::eq(a.get_sort(), b.get_sort()));
}

z3::expr chosen(const z3::expr& test, z3::expr then, z3::expr otherwise, const position& where) {
  assert(test.is_bool());
  unify(then, otherwise, where);
  return z3::ite(test, then, otherwise);
}

} // namespace tdmacheck::proof
