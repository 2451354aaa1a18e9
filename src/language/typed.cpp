#include "language/typed.hpp"

#include <algorithm>

namespace tdmacheck::language::typed {

const type& type::leaf() const {
  const type* inner = this;
  while (inner->kind == form::array)
    inner = inner->element;
  return *inner;
}

bool type::holds_real() const {
  return is_real() ||
         std::ranges::any_of(leaf().fields, [](const field& part) { return part.of->holds_real(); });
}

bool type::is_aggregate() const {
  return kind == form::record || (kind == form::array && (element->is_scalar() || element->is_aggregate()));
}

const symbol* scope::find(std::string_view name) const {
  for (const scope* each = this; each != nullptr; each = each->outer)
    if (const auto found = each->names.find(name); found != each->names.end())
      return found->second;
  return nullptr;
}

const type* basic_type(type::form kind) {
  static const auto all = [] {
    std::array<type, static_cast<std::size_t>(type::form::type_name) + 1> types;
    for (std::size_t k = 0; k < types.size(); ++k)
      types[k].kind = static_cast<type::form>(k);
    return types;
  }();
  return &all[static_cast<std::size_t>(kind)];
}

expression literal(std::int64_t value, const position& where) {
  return {.of = basic_type(type::form::integer), .where = where, .value = value};
}

expression make(expression::form kind, const type* of, position where, std::vector<expression> operands) {
  // The resolver adds at most a conversion or a negation to each level of the syntax. Only definitions that
  // are put into each other can go deeper.
  constexpr std::uint32_t deepest = 2 * syntax::max_depth;
  expression result{.kind = kind, .of = of, .where = std::move(where), .operands = std::move(operands)};
  for (const expression& operand : result.operands) {
    result.has_effects |= operand.has_effects;
    result.reads_state |= operand.reads_state;
    result.depth = std::max(result.depth, operand.depth + 1);
  }
  if (result.depth > deepest)
    result.where.refuse("this nests deeper than the limit of {} levels", syntax::max_depth);
  return result;
}

expression initial_value_of(const symbol& variable) {
  using form = expression::form;
  if (variable.initial)
    return *variable.initial;
  const position& where = variable.where;
  const std::optional<type::range>& values = variable.of->leaf().values;
  if (!values || (values->low.kind == form::literal && values->low.value == 0))
    return literal(0);
  const type* boolean = basic_type(type::form::boolean);
  const auto less = [&](const expression& left, const expression& right) {
    expression test = make(form::comparison, boolean, where, syntax::list(left, right));
    test.operation = syntax::op::less;
    return test;
  };
  expression lacks_zero = make(form::disjunction, boolean, where,
                               syntax::list(less(literal(0), values->low), less(values->high, literal(0))));
  return make(form::conditional, basic_type(type::form::integer), where,
              syntax::list(std::move(lacks_zero), values->low, literal(0)));
}

const symbol* root_of(const expression& place) {
  const expression* part = &place;
  while (part->kind == expression::form::element || part->kind == expression::form::field)
    part = part->operands.data();
  return part->kind == expression::form::name ? part->named : nullptr;
}

} // namespace tdmacheck::language::typed
