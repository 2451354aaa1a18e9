#pragma once

#include "language/mathematics.hpp"
#include "language/typed.hpp"

/// The typing of expressions in doubles, as UPPAAL's parser has it.
namespace tdmacheck::language::detail {

bool is_double(const typed::expression& e);
typed::expression real_literal(double value, const position& where);
/// An integer, a clock or a double, as a double.
typed::expression as_double(typed::expression e);
/// What a clock gets from a double: an integer that no search can know.
typed::expression as_clock_value(typed::expression real);
/// The function of `math_functions()` with that name, on `arguments`.
typed::expression math_call(std::string_view name, const position& where,
                            std::vector<typed::expression> arguments);
/// A call of `random` or its like.
typed::expression random_draw(const typed::symbol& function, const position& where,
                              std::vector<typed::expression> arguments);
/// The name in `math_functions()` of a binary operator. One that doubles lack is refused.
std::string_view name_on_doubles(syntax::op operation, const position& where);

} // namespace tdmacheck::language::detail
