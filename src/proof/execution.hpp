#pragma once

#include "proof/encoder.hpp"

namespace tdmacheck::proof {

/// Symbolic execution of updates and functions without loops. It runs both arms of each branch, one after the
/// other, and an assignment or `return` takes effect only under the condition that control reaches it.
class execution {
public:
  /// For a function that changes no variable of the state.
  execution(encoder& encode, environment in);
  /// For an update, which reads and changes `state`.
  execution(encoder& encode, environment in, symbolic_state& state);

  void run(const typed::statement& s);
  /// Runs the function, and gives what it returns.
  z3::expr result_of_call(const typed::expression& call);

private:
  void declare(const symbol& local);
  void branch(const typed::statement& s);
  void evaluate(const typed::expression& e);
  void assign(const typed::expression& update);
  z3::expr value_after_effects(const typed::expression& e);
  [[nodiscard]] z3::expr if_reached(const z3::expr& value, const z3::expr& otherwise,
                                    const language::position& where) const;

  encoder& encode_;
  environment in_;
  symbolic_state* state_ = nullptr;
  /// That control gets to the current statement.
  z3::expr reached_;
  /// Of the current function.
  std::optional<z3::expr> result_;
  std::size_t writes_ = 0;
};

/// Makes `value` that of one cell of `state`.
void write(symbolic_state& state, const family& model, const cell& target, const z3::expr& value);

} // namespace tdmacheck::proof
