#include "formats/uppaal_context.hpp"

#include <algorithm>

namespace tdmacheck::formats::detail {

using syntax::op;

syntax::expression reading::unary(op kind, extent where, syntax::expression operand) const {
  return syntax::make(kind, at(where), syntax::list(std::move(operand)));
}

syntax::expression reading::binary(op kind, extent where, syntax::expression left,
                                   syntax::expression right) const {
  return syntax::make(kind, at(where), syntax::list(std::move(left), std::move(right)));
}

syntax::expression reading::logical(op kind, bool spelled_out, extent where, syntax::expression left,
                                    syntax::expression right) {
  syntax::expression result = binary(kind, where, std::move(left), std::move(right));
  result.spelled_out = spelled_out;
  return result;
}

syntax::expression reading::modify(op kind, op arithmetic, extent where, syntax::expression target,
                                   syntax::expression by) const {
  syntax::expression result = binary(kind, where, std::move(target), std::move(by));
  result.modifier = arithmetic;
  return result;
}

syntax::expression reading::literal(std::int64_t value, extent where) const {
  return {.where = at(where), .value = value};
}

syntax::expression reading::name(std::string text, extent where) const {
  return {.kind = op::name, .where = at(where), .name = std::move(text)};
}

std::vector<syntax::variable> typed(const syntax::type& of, std::vector<syntax::variable> declarators) {
  for (syntax::variable& declarator : declarators)
    declarator.of = of;
  return declarators;
}

std::vector<syntax::declaration> declarations_of(syntax::declaration::form kind,
                                                 std::vector<syntax::variable> variables) {
  std::vector<syntax::declaration> result;
  result.reserve(variables.size());
  for (syntax::variable& subject : variables)
    result.push_back({kind, std::move(subject)});
  return result;
}

void mark(std::vector<syntax::location>& locations, const std::vector<syntax::identifier>& names,
          bool syntax::location::*flag) {
  for (const syntax::identifier& marked : names) {
    const auto found = std::ranges::find(locations, marked.name, &syntax::location::name);
    if (found == locations.end())
      marked.where.refuse("the process has no location '{}'", marked.name);
    (*found).*flag = true;
  }
}

} // namespace tdmacheck::formats::detail
