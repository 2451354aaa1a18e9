#pragma once

#include "language/typed.hpp"

#include <z3++.h>

/// The modelling language mixes truth values, integers and times, which Z3 keeps apart. What cannot be
/// converted is refused at `where`.
namespace tdmacheck::proof {

[[noreturn]] void unsupported(const language::typed::expression& e);

z3::expr as_number(const z3::expr& e, const language::position& where);
z3::expr as_truth(const z3::expr& e, const language::position& where);
/// Gives both the same sort.
void unify(z3::expr& a, z3::expr& b, const language::position& where);
/// `test ? then : otherwise`, whatever the sorts of the two.
z3::expr chosen(const z3::expr& test, z3::expr then, z3::expr otherwise, const language::position& where);

} // namespace tdmacheck::proof
