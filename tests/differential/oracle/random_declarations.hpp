#pragma once

#include "differential/oracle/random_expressions.hpp"

namespace tdmacheck::test::plain {

/// Draws variables, parameters and functions, and brings their names into the scope of `code`. A scope begins
/// at the index `first` of its symbols. Every loop ends, and no function calls itself.
class random_declarations {
public:
  explicit random_declarations(random_expressions& code) : code_(code) {}

  /// With literals for its value.
  variable state_variable(type of, const std::string& name, bool constant);
  variable template_parameter(std::size_t first);
  function new_function(std::size_t first);
  type data_type();

private:
  variable function_parameter(std::size_t first);
  variable local(std::size_t first, type of);
  statement block(std::size_t first, int depth);
  statement step(int depth);
  statement counting_loop(int depth);
  statement result();
  void forget(std::size_t first) { code_.symbols.resize(first); }

  random_expressions& code_;
  /// Of the function that is being drawn.
  type result_ = type::none;
};

} // namespace tdmacheck::test::plain
