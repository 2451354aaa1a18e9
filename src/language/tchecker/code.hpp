#pragma once

#include "language/syntax.hpp"

#include <map>

/// The expressions and statements in TChecker's attributes.
namespace tdmacheck::language::detail {

struct tchecker_variable {
  /// Differs from the written name where a process has that too.
  std::string name;
  bool is_array;
};
using tchecker_variables = std::map<std::string, tchecker_variable>;

syntax::expression read_tchecker_condition(const position& text, const tchecker_variables& known);
syntax::statement read_tchecker_statements(const position& text, const tchecker_variables& known);

} // namespace tdmacheck::language::detail
