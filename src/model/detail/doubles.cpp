#include "model/doubles.hpp"

#include "language/written_doubles.hpp"
#include "model/detail/translator.hpp"

#include <algorithm>

namespace tdmacheck::model::detail {
namespace {

using typed::expression;
using form = expression::form;

bool has_hybrid_clock(const typed::type& type) {
  const typed::type& leaf = type.leaf();
  return leaf.hybrid ||
         std::ranges::any_of(leaf.fields, [](const auto& part) { return has_hybrid_clock(*part.of); });
}

void for_each_double(const data_type& type, std::size_t first,
                     const std::function<void(std::size_t)>& visit) {
  if (type.is_real)
    visit(first);
  for (std::size_t k = 0; type.element && k < type.size; k += type.element->size)
    for_each_double(*type.element, first + k, visit);
  for (const data_type::field& part : type.fields)
    for_each_double(*part.type, first + part.offset, visit);
}

/// Whether it changes nothing but doubles that are left out, and always goes on to the next statement.
bool is_inert(const typed::statement& s) {
  const auto starts_with_effects = [](const typed::symbol* declared) {
    return declared->initial && declared->initial->has_effects;
  };
  return s.kind != typed::statement::form::leave &&
         std::ranges::none_of(s.expressions, &expression::has_effects) &&
         std::ranges::none_of(s.declared, starts_with_effects) && std::ranges::all_of(s.body, is_inert);
}

} // namespace

std::int64_t translator::unknown(std::string origin) {
  net_.code.unknowns.push_back(std::move(origin));
  return first_unknown + std::ssize(net_.code.unknowns) - 1;
}

/// No double of the state ever changes: one that the model writes is unknown from the start, and any other
/// keeps its initial value. So each takes a single value, and no room in a stored state.
void translator::freeze_doubles(const typed::symbol& declared, const place& storage) {
  if (!declared.of->holds_real())
    return;
  const std::string name = current_->prefix + declared.name;
  std::optional<std::int64_t> left_out;
  if (has_hybrid_clock(*declared.of))
    left_out = unknown("the hybrid clock " + name);
  else if (written_doubles_.contains(&declared))
    left_out = unknown("a floating-point value that the model stores in " + name);
  std::vector<std::int64_t>& memory = build_.evaluator().memory;
  const auto first = static_cast<std::size_t>(constant(storage.address, declared.where));
  for_each_double(*storage.type, first, [&](std::size_t k) {
    memory[k] = left_out.value_or(memory[k]);
    net_.code.cells[k].range = {memory[k], memory[k]};
    net_.code.cells[k].is_left_out = left_out.has_value();
  });
}

term_id translator::unless_unknown(term_id without_effects) {
  if (net_.code.unknowns.empty() || build_.known(without_effects))
    return without_effects;
  return build_.plain(opcode::attempt, without_effects);
}

term_id translator::unless_unknown(term_id translated, const typed::statement& s) {
  if (net_.code.unknowns.empty() || !is_inert(s))
    return translated;
  return unless_unknown(translated);
}

term_id translator::effects_of_unread(const expression& e) {
  if (!e.has_effects)
    return program::zero;
  const std::vector<expression>& parts = e.operands;
  switch (e.kind) {
  case form::conditional: {
    const term_id test = value(parts[0]);
    const term_id then = effects_of_unread(parts[1]);
    return build_.choose(test, then, effects_of_unread(parts[2]));
  }
  case form::conjunction:
  case form::disjunction: {
    term_id goes_on = value(parts[0]);
    if (e.kind == form::disjunction)
      goes_on = build_.negation(goes_on);
    return build_.choose(goes_on, effects_of_unread(parts[1]), program::zero);
  }
  case form::assign:
  case form::modify:
  case form::modify_after:
    if (!language::is_double_of_state(parts[0]))
      return value(e);
    break;
  case form::sum: return value(e);
  case form::call: return call(e);
  default:
    if (e.of->is_number() && e.kind != form::real)
      return effects(e);
  }
  std::vector<term_id> steps;
  steps.reserve(parts.size());
  for (const expression& part : parts)
    steps.push_back(effects_of_unread(part));
  return build_.chain(opcode::sequence, steps);
}

term_id translator::unknown_value(const expression& e) {
  std::vector<term_id> steps;
  steps.reserve(e.operands.size());
  for (const expression& operand : e.operands)
    steps.push_back(effects_of_unread(operand));
  std::string origin = "a clock that is mixed with floating-point values";
  if (e.named != nullptr)
    origin = fmt::format("a value drawn by '{}'", e.named->name);
  steps.push_back(build_.number(unknown(std::move(origin))));
  return build_.chain(opcode::sequence, steps);
}

term_id translator::foreign_code(const expression& e) {
  const term_id result = build_.number(unknown(fmt::format("the imported function '{}'", e.where.text())));
  build_.locate(e.where);
  return build_.real(language::find_math_function("fint").value(), std::array{result});
}

term_id translator::math_call(const expression& e) {
  std::vector<term_id> arguments;
  arguments.reserve(e.operands.size());
  for (const expression& operand : e.operands)
    arguments.push_back(value(operand));
  build_.locate(e.where);
  return build_.real(static_cast<language::math_id>(e.value), arguments);
}

/// From left to right, since rounding makes the order matter.
term_id translator::sum_of_doubles(const expression& e) {
  const language::math_id addition = language::find_math_function("+").value();
  term_id total = program::zero;
  for_each_value(e.bound, [&] { total = build_.real(addition, std::array{total, value(e.operands[0])}); });
  return total;
}

} // namespace tdmacheck::model::detail
