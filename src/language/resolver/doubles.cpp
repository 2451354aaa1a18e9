#include "language/resolver/doubles.hpp"

#include "language/resolver/resolver.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace tdmacheck::language::detail {
namespace {

using syntax::op;
using typed::expression;
using form = expression::form;
using type_form = typed::type::form;

expression make_double(form kind, const position& where, std::vector<expression> operands = {}) {
  return typed::make(kind, typed::basic_type(type_form::real), where, std::move(operands));
}

const typed::type* result_type(const math_function& function) {
  switch (function.result) {
  case math_function::yield::integer: return typed::basic_type(type_form::integer);
  case math_function::yield::boolean: return typed::basic_type(type_form::boolean);
  default: return typed::basic_type(type_form::real);
  }
}

} // namespace

bool is_double(const expression& e) { return e.of->kind == type_form::real; }

expression real_literal(double value, const position& where) {
  expression result = make_double(form::real_literal, where);
  result.value = std::bit_cast<std::int64_t>(value);
  return result;
}

expression as_double(expression e) {
  require_quantity(e);
  if (is_double(e))
    return e;
  const position where = e.where;
  if (e.of->is_time())
    return make_double(form::unknown, where, syntax::list(std::move(e)));
  return make_double(form::to_real, where, syntax::list(std::move(e)));
}

expression as_clock_value(expression real) {
  const position where = real.where;
  return math_call("fint", where,
                   syntax::list(make_double(form::unknown, where, syntax::list(std::move(real)))));
}

expression math_call(std::string_view name, const position& where, std::vector<expression> arguments) {
  const math_id id = find_math_function(name).value();
  const math_function& function = math_functions()[id];
  if (arguments.size() != function.arity)
    where.refuse("'{}' takes {}", name, counted(static_cast<std::int64_t>(function.arity), "argument"));
  if (name == "ldexp")
    require_number(arguments[1]);
  for (expression& argument : arguments)
    argument = as_double(std::move(argument));
  expression result = typed::make(form::real, result_type(function), where, std::move(arguments));
  result.value = id;
  return result;
}

expression random_draw(const symbol& function, const position& where, std::vector<expression> arguments) {
  std::ranges::for_each(arguments, require_quantity);
  expression result = make_double(form::unknown, where, std::move(arguments));
  result.named = &function;
  return result;
}

std::string_view name_on_doubles(op operation, const position& where) {
  switch (operation) {
  case op::add: return "+";
  case op::subtract: return "-";
  case op::multiply: return "*";
  case op::divide: return "/";
  case op::power: return "pow";
  case op::minimum: return "fmin";
  case op::maximum: return "fmax";
  case op::less: return "<";
  case op::less_equal: return "<=";
  case op::equal: return "==";
  case op::not_equal: return "!=";
  case op::greater_equal: return ">=";
  case op::greater: return ">";
  default: where.refuse("this operator needs integers, but has a floating-point value");
  }
}

} // namespace tdmacheck::language::detail
