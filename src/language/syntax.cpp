#include "language/syntax.hpp"

#include <algorithm>

namespace tdmacheck::language::syntax {
namespace {

template <class Node>
std::uint32_t depth_above(const std::vector<Node>& children, const position& where) {
  std::uint32_t deepest = 0;
  for (const Node& child : children)
    deepest = std::max(deepest, child.depth);
  if (deepest >= max_depth)
    where.refuse("this nests deeper than the limit of {} levels", max_depth);
  return deepest + 1;
}

} // namespace

expression make(op kind, position where, std::vector<expression> operands) {
  const std::uint32_t depth = depth_above(operands, where);
  return {.kind = kind, .where = std::move(where), .operands = std::move(operands), .depth = depth};
}

statement make(statement::form kind, position where, std::vector<expression> expressions,
               std::vector<statement> body) {
  const std::uint32_t depth = depth_above(body, where);
  return {kind, std::move(where), std::move(expressions), std::move(body), {}, depth};
}

} // namespace tdmacheck::language::syntax
