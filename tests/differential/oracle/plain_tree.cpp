#include "differential/oracle/plain_tree.hpp"

#include <algorithm>
#include <stdexcept>

namespace tdmacheck::test::plain {
namespace {

using form = expression::form;

int divisor(int value) {
  if (value == 0)
    throw std::logic_error("the generator let a division by zero happen");
  return value;
}

// The levels are those of UPPAAL's language reference.
constexpr std::array operations{
    operation{"*", 11, [](int a, int b) { return a * b; }},
    operation{"/", 11, [](int a, int b) { return a / divisor(b); }},
    operation{"%", 11, [](int a, int b) { return a % divisor(b); }},
    operation{"+", 10, [](int a, int b) { return a + b; }},
    operation{"-", 10, [](int a, int b) { return a - b; }},
    operation{"<<", 9, [](int a, int b) { return a << b; }},
    operation{">>", 9, [](int a, int b) { return a >> b; }},
    operation{"<?", 8, [](int a, int b) { return std::min(a, b); }},
    operation{">?", 8, [](int a, int b) { return std::max(a, b); }},
    operation{"<", 7, [](int a, int b) -> int { return a < b; }},
    operation{"<=", 7, [](int a, int b) -> int { return a <= b; }},
    operation{">=", 7, [](int a, int b) -> int { return a >= b; }},
    operation{">", 7, [](int a, int b) -> int { return a > b; }},
    operation{"==", 6, [](int a, int b) -> int { return a == b; }},
    operation{"!=", 6, [](int a, int b) -> int { return a != b; }},
    operation{"&", 5, [](int a, int b) { return a & b; }},
    operation{"^", 4, [](int a, int b) { return a ^ b; }},
    operation{"|", 3, [](int a, int b) { return a | b; }},
    operation{"&&", 2, [](int a, int b) -> int { return a != 0 && b != 0; }},
    operation{"||", 1, [](int a, int b) -> int { return a != 0 || b != 0; }},
    operation{"imply", 1, [](int a, int b) -> int { return a == 0 || b != 0; }},
};

} // namespace

type element_of(type array) {
  switch (array) {
  case type::row: return type::digit;
  case type::shelf: return type::record;
  case type::lengths: return type::length;
  default: return type::none;
  }
}

std::size_t size_of(type whole) {
  if (element_of(whole) != type::none)
    return digits * size_of(element_of(whole));
  if (whole != type::record)
    return 1;
  std::size_t size = 0;
  for (const field& part : record_fields)
    size += size_of(part.of);
  return size;
}

const operation& operation_spelled(std::string_view spelling) {
  return operations.at(std::ranges::find(operations, spelling, &operation::spelling) - operations.begin());
}

expression number(int value) { return {.kind = form::number, .value = value}; }
expression truth(bool value) { return {.kind = form::truth, .value = value}; }
expression named(const std::string& name) { return {.kind = form::name, .name = name}; }

expression element(expression array, expression index) {
  return {.kind = form::element, .operands = {std::move(array), std::move(index)}};
}

expression field_of(expression record, const field& part) {
  return {.kind = form::field, .name = part.name, .operands = {std::move(record)}};
}

expression negation(expression operand) { return {.kind = form::negation, .operands = {std::move(operand)}}; }

expression operate(form kind, std::string_view spelling, std::vector<expression> operands) {
  return {.kind = kind, .op = &operation_spelled(spelling), .operands = std::move(operands)};
}

expression binary(std::string_view spelling, std::vector<expression> operands) {
  return operate(form::binary, spelling, std::move(operands));
}

expression assignment(std::vector<expression> operands) {
  return {.kind = form::assignment, .operands = std::move(operands)};
}

} // namespace tdmacheck::test::plain
