#include "differential/oracle/random_expressions.hpp"

#include <algorithm>
#include <utility>

namespace tdmacheck::test::plain {
namespace {

using form = expression::form;

bool contains(type whole, type part) {
  if (whole == part)
    return true;
  if (whole == type::record)
    return std::ranges::any_of(record_fields, [&](const field& f) { return contains(f.of, part); });
  return element_of(whole) != type::none && contains(element_of(whole), part);
}

expression wrapped(expression natural) { return binary("%", {std::move(natural), number(digits)}); }

expression choice(std::vector<expression> operands) {
  return {.kind = form::choice, .operands = std::move(operands)};
}

} // namespace

std::vector<symbol> random_expressions::visible() const {
  std::vector<symbol> found;
  for (auto s = symbols.rbegin(); s != symbols.rend(); ++s)
    if (std::ranges::count(found, s->name, &symbol::name) == 0)
      found.push_back(*s);
  return found;
}

/// The inner ones, which come first, are likelier: else most parameters and locals would lie unused.
symbol random_expressions::choose(const std::vector<symbol>& candidates) {
  return candidates[draw.between(0, draw.between(0, std::ssize(candidates) - 1))];
}

std::string random_expressions::new_name(std::size_t first_of_scope) {
  const auto hidden = draw.between<std::size_t>(0, std::ssize(symbols) - 1);
  const symbol& other = symbols[hidden];
  const bool taken = std::any_of(symbols.begin() + static_cast<std::ptrdiff_t>(first_of_scope), symbols.end(),
                                 [&](const symbol& s) { return s.name == other.name; });
  if (taken || other.name == anchor || other.of == type::clock || draw.one_in(4))
    return "v" + std::to_string(symbols.size());
  return other.name;
}

expression random_expressions::literal(type of) {
  expression list{.kind = form::list};
  switch (of) {
  case type::digit: return number(draw.between<int>(0, digits - 1));
  case type::length: return number(draw.between<int>(1, digits));
  case type::flag: return truth(draw.one_in(2));
  case type::real: return {.kind = form::half};
  case type::record:
    for (const field& part : record_fields)
      list.operands.push_back(literal(part.of));
    return list;
  default:
    for (int k = 0; k < digits; ++k)
      list.operands.push_back(literal(element_of(of)));
    return list;
  }
}

std::optional<expression> random_expressions::place(type of, use need, int depth) {
  std::vector<symbol> candidates = visible();
  std::erase_if(candidates, [&](const symbol& s) {
    const bool may_write = allowed == effects::any || (allowed == effects::own_locals && s.local);
    return s.parameters || !contains(s.of, of) || (need != use::read && !s.writable) ||
           (need == use::write && !may_write);
  });
  if (candidates.empty())
    return std::nullopt;
  const symbol root = choose(candidates);
  expression path = named(root.name);
  for (type reached = root.of; reached != of;) {
    if (reached != type::record) {
      path = element(path, value(type::digit, depth - 1));
      reached = element_of(reached);
    } else if (const field part = record_fields.at(draw.between(0, std::ssize(record_fields) - 1));
               contains(part.of, of)) {
      path = field_of(path, part);
      reached = part.of;
    }
  }
  return path;
}

expression random_expressions::pure(type of, int depth) {
  const effects before = std::exchange(allowed, effects::none);
  expression drawn = value(of, depth);
  allowed = before;
  return drawn;
}

expression random_expressions::value(type of, int depth) {
  if (of == type::real)
    return real(depth);
  const bool scalar = size_of(of) == 1;
  if (scalar && (depth < 0 || (depth == 0 && draw.one_in(4))))
    return literal(of);
  std::optional<expression> drawn;
  if (depth > 0 && draw.one_in(3))
    drawn = call(of, depth);
  else if (depth > 0 && scalar && draw.one_in(4))
    drawn = change(of, depth);
  if (drawn)
    return *drawn;
  if (depth <= 0 || !scalar || draw.one_in(4))
    return place(of, use::read, depth).value();
  if (of == type::digit)
    return digit(depth);
  return flag(depth);
}

expression random_expressions::digit(int depth) {
  const auto part = [&] { return value(type::digit, depth - 1); };
  // One operand changes what the other reads, so that their order shows. Chance alone seldom does that.
  if (draw.one_in(4))
    if (const std::optional<expression> target = place(type::digit, use::write, 0)) {
      std::vector operands{*target, change_digit(*target, depth)};
      if (draw.one_in(2))
        std::ranges::reverse(operands);
      return wrapped(binary("+", operands));
    }
  switch (draw.between(0, 8)) {
  case 0: return binary("-", {number(digits - 1), part()});
  case 1: return choice({value(type::flag, depth - 1), part(), part()});
  case 2: return wrapped(quantifier("+", type::digit, depth));
  case 3: return binary("+", {value(type::flag, depth - 1), value(type::flag, depth - 1)});
  case 4: {
    // Division and remainder round towards zero, so that -2..2 becomes -1..1.
    const char* spelling = pick({"/", "%"});
    return binary("+", {binary(spelling, {binary("-", {part(), part()}), number(2)}), number(1)});
  }
  case 5: {
    const char* spelling = pick({"<?", ">?", "&", ">>"});
    return binary(spelling, {part(), part()});
  }
  default: {
    const char* spelling = pick({"+", "+", "+", "*", "^", "|", "<<"});
    return wrapped(binary(spelling, {part(), part()}));
  }
  }
}

expression random_expressions::flag(int depth) {
  switch (draw.between(0, 7)) {
  case 0: return negation(value(type::flag, depth - 1));
  case 1: return quantifier(pick({"&&", "||"}), type::flag, depth + 1);
  case 2: {
    const char* spelling = pick({"==", "!="});
    const type of = pick({type::row, type::record});
    return operate(form::same, spelling, {pure(of, depth - 1), pure(of, depth - 1)});
  }
  case 3:
  case 4: {
    const char* spelling = pick({"&&", "||", "imply", "==", "!="});
    return binary(spelling, {value(type::flag, depth - 1), value(type::flag, depth - 1)});
  }
  default: {
    const char* spelling = pick({"==", "!=", "<", "<=", ">", ">="});
    return binary(spelling, {value(type::digit, depth - 1), value(type::digit, depth - 1)});
  }
  }
}

/// Nothing reads a double, so all that counts is what happens on the way to its value.
expression random_expressions::real(int depth) {
  std::optional<expression> drawn;
  if (depth > 0 && draw.one_in(2))
    drawn = call(type::real, depth);
  if (!drawn)
    drawn = change(type::digit, depth);
  if (!drawn)
    return literal(type::real);
  if (draw.one_in(2))
    return *drawn;
  return binary(pick({"*", "+"}), {*drawn, literal(type::real)});
}

expression random_expressions::quantifier(std::string_view joint, type of, int depth) {
  const std::string name = new_name(symbols.size());
  symbols.push_back({.name = name, .of = type::digit});
  expression body = pure(of, draw.between<int>(0, depth - 1));
  symbols.pop_back();
  return {.kind = form::quantifier, .name = name, .op = &operation_spelled(joint), .operands = {body}};
}

/// With `none` for the result, any function will do.
std::optional<expression> random_expressions::call(type result, int depth) {
  std::vector<symbol> candidates = visible();
  std::erase_if(candidates, [&](const symbol& s) {
    return !s.parameters || (result != type::none && s.of != result) ||
           (s.has_effects && allowed != effects::any);
  });
  if (candidates.empty())
    return std::nullopt;
  return call_to(choose(candidates), depth);
}

expression random_expressions::call_to(const symbol& called, int depth) {
  expression drawn{.kind = form::call, .name = called.name};
  for (const variable& parameter : called.parameters.value()) {
    // A call inside another call's arguments shows whether the two keep their parameters apart.
    const bool may_nest =
        depth > 0 && parameter.of == called.of && (!called.has_effects || allowed == effects::any);
    if (parameter.reference)
      drawn.operands.push_back(place(parameter.of, use::refer, depth - 1).value());
    else if (may_nest && draw.one_in(2))
      drawn.operands.push_back(call_to(called, depth - 1));
    else
      drawn.operands.push_back(value(parameter.of, depth - 1));
  }
  return drawn;
}

/// The right side of a compound assignment is pure, since nothing says when the left side is read.
std::optional<expression> random_expressions::change(type of, int depth) {
  if (of == type::digit && draw.one_in(2)) {
    if (const std::optional<expression> target = place(of, use::write, 0))
      return change_digit(*target, depth);
    return std::nullopt;
  }
  const std::optional<expression> target = place(of, use::write, depth);
  if (!target)
    return std::nullopt;
  if (of == type::flag && draw.one_in(2)) {
    const char* spelling = pick({"|", "&", "^"});
    return operate(form::assignment, spelling, {*target, pure(of, depth - 1)});
  }
  return assignment({*target, value(of, depth - 1)});
}

/// `target` is written several times, so it must be pure.
expression random_expressions::change_digit(const expression& target, int depth) {
  const expression top = number(digits - 1);
  const expression amount = pure(type::digit, depth - 1);
  switch (draw.between(0, 4)) {
  case 0: return operate(form::assignment, "+", {target, binary("<?", {binary("-", {top, target}), amount})});
  case 1: return operate(form::assignment, "-", {target, binary("<?", {target, amount})});
  case 2: return operate(form::assignment, pick({"&", ">>"}), {target, amount});
  default:
    return choice({binary("<", {target, top}), operate(pick({form::prefix, form::postfix}), "+", {target}),
                   operate(pick({form::prefix, form::postfix}), "-", {target})});
  }
}

expression random_expressions::effect(int depth) {
  std::optional<expression> drawn;
  if (draw.one_in(2))
    drawn = call(type::none, depth);
  if (!drawn)
    drawn = change(pick({type::digit, type::digit, type::digit, type::flag, type::flag, type::row,
                         type::record, type::real}),
                   depth);
  if (!drawn)
    drawn = change(type::digit, depth);
  if (drawn)
    return *drawn;
  return value(type::digit, 0);
}

} // namespace tdmacheck::test::plain
