#pragma once

#include "model/syntax.hpp"

#include <map>

/// The expressions and statements in TChecker's attributes.
namespace tdmacheck::formats::detail {

struct tchecker_variable {
  /// Differs from the written name where a process has that too.
  std::string name;
  bool is_array;
};
using tchecker_variables = std::map<std::string, tchecker_variable>;

model::syntax::expression read_tchecker_condition(const model::position& text,
                                                  const tchecker_variables& known);
model::syntax::statement read_tchecker_statements(const model::position& text,
                                                  const tchecker_variables& known);

} // namespace tdmacheck::formats::detail
