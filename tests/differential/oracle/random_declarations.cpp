#include "differential/oracle/random_declarations.hpp"

namespace tdmacheck::test::plain {

namespace {

using form = statement::form;

/// Makes a digit depend on each scalar parameter, so that a wrong argument shows in it.
void depend_on(const std::vector<variable>& parameters, expression& digit) {
  for (const variable& parameter : parameters)
    if (parameter.of == type::digit || parameter.of == type::flag)
      digit = binary("+", {digit, named(parameter.name)});
  digit = binary("%", {digit, number(digits)});
}

} // namespace

type random_declarations::data_type() {
  return code_.pick({type::digit, type::digit, type::digit, type::flag, type::row, type::record});
}

variable random_declarations::state_variable(type of, const std::string& name, bool constant) {
  variable declared{.of = of, .name = name, .constant = constant};
  if (of != type::clock && (constant || !code_.draw.one_in(4)))
    declared.initial = code_.literal(of);
  code_.symbols.push_back({.name = name, .of = of, .writable = !constant});
  return declared;
}

variable random_declarations::template_parameter(std::size_t first) {
  variable declared{.name = code_.new_name(first), .reference = code_.draw.one_in(3)};
  if (declared.reference) {
    declared.of = data_type();
  } else {
    declared.of = code_.pick({type::digit, type::digit, type::flag});
    declared.constant = code_.draw.one_in(2);
  }
  code_.symbols.push_back({.name = declared.name, .of = declared.of, .writable = !declared.constant});
  return declared;
}

variable random_declarations::function_parameter(std::size_t first) {
  variable declared{.of = data_type(), .name = code_.new_name(first), .reference = code_.draw.one_in(3)};
  const bool pure = code_.allowed != effects::any;
  declared.constant = (declared.reference && pure) || code_.draw.one_in(6);
  if (!pure && !declared.reference && code_.draw.one_in(5))
    declared.of = type::real;
  code_.symbols.push_back(
      {.name = declared.name, .of = declared.of, .writable = !declared.constant, .local = true});
  return declared;
}

variable random_declarations::local(std::size_t first, type of) {
  // An initialiser does not use the name that it declares: C and UPPAAL differ on which one that means.
  const std::string name = code_.new_name(first);
  code_.symbols.push_back({.name = name});
  variable declared{.of = of, .name = name, .initial = code_.pure(of, 0)};
  code_.symbols.back() = {.name = name, .of = of, .writable = true, .local = true};
  return declared;
}

function random_declarations::new_function(std::size_t first) {
  function drawn{.name = code_.new_name(first)};
  const bool has_effects = code_.draw.one_in(2);
  code_.allowed = has_effects ? effects::any : effects::own_locals;
  drawn.result = code_.pick({type::digit, type::digit, type::digit, type::flag, type::flag, type::record});
  if (has_effects && code_.draw.one_in(2))
    drawn.result = code_.pick({type::none, type::real});
  result_ = drawn.result;

  // In its body the name hides any other, and stands for nothing that can be used.
  code_.symbols.push_back({.name = drawn.name});
  const std::size_t inner = code_.symbols.size();
  for (auto k = code_.pick({0, 1, 2, 2, 3, 3}); k > 0; --k)
    drawn.parameters.push_back(function_parameter(inner));
  drawn.body = block(inner, 2);
  if (result_ != type::none)
    drawn.body.body.push_back(result());
  if (result_ == type::digit)
    depend_on(drawn.parameters, drawn.body.body.back().expressions[0]);
  forget(inner);
  code_.symbols.back() = {
      .name = drawn.name, .of = drawn.result, .parameters = drawn.parameters, .has_effects = has_effects};
  code_.allowed = effects::none;
  return drawn;
}

statement random_declarations::result() {
  if (result_ == type::none)
    return {.kind = form::result};
  return {.kind = form::result, .expressions = {code_.value(result_, 1)}};
}

/// Its names stay in scope until the caller forgets them.
statement random_declarations::block(std::size_t first, int depth) {
  statement drawn{.kind = form::block};
  for (auto k = code_.draw.between(0, depth); k > 0; --k)
    drawn.locals.push_back(local(first, data_type()));
  for (auto k = code_.draw.between(1, std::max(depth, 1)); k > 0; --k)
    drawn.body.push_back(step(depth - 1));
  return drawn;
}

statement random_declarations::step(int depth) {
  const std::size_t first = code_.symbols.size();
  const auto nested = [&] {
    const std::size_t inner = code_.symbols.size();
    statement body = block(inner, depth);
    if (code_.draw.one_in(5))
      body.body.push_back(result());
    forget(inner);
    return body;
  };
  if (depth <= 0 || code_.draw.one_in(4))
    return {.kind = form::evaluate, .expressions = {code_.effect(code_.draw.between<int>(1, 2))}};
  if (code_.draw.one_in(2))
    return counting_loop(depth);
  if (code_.draw.one_in(2)) {
    statement branch{.kind = form::branch, .expressions = {code_.value(type::flag, 1)}, .body = {nested()}};
    if (code_.draw.one_in(2))
      branch.body.push_back(nested());
    return branch;
  }
  const std::string name = code_.new_name(first);
  code_.symbols.push_back({.name = name, .of = type::digit});
  statement loop{.kind = form::each_digit, .name = name, .body = {nested()}};
  forget(first);
  return loop;
}

/// A block with a counter, which only the loop's own step writes, and which climbs to a digit.
statement random_declarations::counting_loop(int depth) {
  const std::size_t first = code_.symbols.size();
  const variable counter{.name = code_.new_name(first), .initial = number(0)};
  code_.symbols.push_back({.name = counter.name, .of = type::digit});
  const expression count = named(counter.name);
  const expression condition = binary("<", {count, code_.pure(type::digit, 0)});
  const expression advance = operate(expression::form::postfix, "+", {count});
  statement loop{.kind = code_.pick({form::for_loop, form::while_loop, form::do_loop})};
  const statement body = block(first + 1, depth);
  if (loop.kind == form::for_loop) {
    loop.expressions = {assignment({count, number(0)}), condition, advance};
    loop.body = {body};
  } else {
    const statement next{.kind = form::evaluate, .expressions = {advance}};
    loop.expressions = {condition};
    loop.body = {statement{.kind = form::block, .body = {body, next}}};
  }
  forget(first);
  return {.kind = form::block, .locals = {counter}, .body = {loop}};
}

} // namespace tdmacheck::test::plain
