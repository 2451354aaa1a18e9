#pragma once

#include "language/typed.hpp"
#include "protocol/constant_values.hpp"
#include "support/numbers.hpp"

namespace tdmacheck::protocol {

/// Evaluates expressions over constants in 128 bits. The explorer's machine has only 64, and needs the whole
/// model built first. An overflow, a division by zero or a bad index is refused with its position.
class constraint_evaluator {
public:
  using expression = language::typed::expression;
  using symbol = language::typed::symbol;

  struct binding {
    const symbol* named;
    wide value;
  };

  /// `given` must outlive it.
  explicit constraint_evaluator(const constant_values& given);

  wide value(const expression& e);
  /// Of a global constant that is a number.
  wide value(const symbol& constant);
  /// Whether the relation of `comparison` holds between two numbers.
  static bool compare(const expression& comparison, wide left, wide right);
  /// The numbers read so far. With the arrays, they determine every value so far.
  [[nodiscard]] const std::vector<binding>& numbers_read() const { return constants_; }

private:
  using type = language::typed::type;
  using statement = language::typed::statement;

  struct bounds {
    wide low;
    wide high;
  };

  bounds bounds_of(const type& domain);
  wide cells_in(const type& of);
  wide cell_of(const expression& aggregate, wide cell);
  wide cell_of(const symbol& constant, wide cell);
  wide quantified(const expression& e, std::size_t first_unbound);
  wide call(const expression& e);
  wide assign(const expression& e);
  wide within_range(wide number, const type& of, const language::position& where);
  void declare(const symbol& local, wide number);
  /// The function's result, once it returns.
  std::optional<wide> run(const statement& s);
  std::optional<wide> run_all(const std::vector<statement>& body);
  std::optional<wide> run_loop(const statement& s);
  std::optional<wide> run_for_each(const statement& s);
  void count_round(const language::position& where);

  const constant_values& given_;
  std::vector<binding> constants_;
  /// Bound names, parameters and local variables, the innermost last.
  std::vector<binding> locals_;
  std::int64_t rounds_ = 0;
};

} // namespace tdmacheck::protocol
