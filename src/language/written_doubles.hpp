#pragma once

#include "language/typed.hpp"

#include <set>

namespace tdmacheck::language {

/// Whether the place is a double, or an array of them, in a variable of the model and not of a function.
bool is_double_of_state(const typed::expression& place);
/// The variables and parameters with a double in them that the system's processes may change.
std::set<const typed::symbol*> written_doubles(const typed::document& model);
/// Whether evaluating `e` may change a double of the state.
bool writes_doubles(const typed::expression& e);

} // namespace tdmacheck::language
