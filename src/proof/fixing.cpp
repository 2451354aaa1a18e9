#include "proof/fixing.hpp"

#include <algorithm>

namespace tdmacheck::proof {
namespace {

symbol& constant_to_fix(script& proof, const std::string& name) {
  if (std::ranges::count(proof.protocol->parameters(), name) != 0)
    throw input_error("--set {}: this constant is set by a configuration", name);
  for (symbol& each : proof.model.nodes.symbols)
    if (each.kind == symbol::role::constant && proof.model.names->find(name) == &each)
      return each;
  throw std::logic_error("the model has no constant " + name);
}

} // namespace

void fix_constants(script& proof, const model::constants& values) {
  constexpr std::int64_t largest = std::int64_t{1} << 62;
  for (const auto& [name, numbers] : values) {
    symbol& constant = constant_to_fix(proof, name);
    if (!constant.of->is_number() || numbers.size() != 1)
      throw input_error("--set {}: a proof can fix only a constant that is one number", name);
    const std::int64_t value = numbers[0];
    const bool is_boolean = constant.of->kind == typed::type::form::boolean;
    if (value < -largest || value > largest || (is_boolean && value != 0 && value != 1))
      throw input_error("--set {}: {} is out of range", name, value);
    const auto text = std::make_shared<const language::source>(
        language::source{.name = "--set " + name, .text = std::to_string(value)});
    constant.initial_text = {.file = text, .length = static_cast<std::uint32_t>(text->text.size())};
    constant.initial = typed::literal(value, constant.initial_text);
    constant.is_symbolic = false;
    if (std::erase(proof.symbolic, &constant) != 0)
      proof.fixed.push_back(&constant);
  }
}

} // namespace tdmacheck::proof
