#pragma once

#include "language/syntax.hpp"

namespace tdmacheck::language {

/// A query, with the words in which to report on its parts.
struct written_query {
  syntax::query tree;
  /// For sup and inf, each of the tree's operands on one line. A condition that was left out is "true".
  std::vector<std::string> operand_texts{};
};

written_query read_written_query(source text);

/// Without comments and line breaks.
std::string on_one_line(const source& text);

} // namespace tdmacheck::language
