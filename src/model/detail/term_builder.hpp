#pragma once

#include "model/machine.hpp"
#include "model/network.hpp"

#include <unordered_map>

namespace tdmacheck::model::detail {

struct modification {
  bool yields_old = false;
  /// The target is a boolean, so any result but 0 is stored as 1.
  bool is_boolean = false;
  /// The target is a double, and this takes the place of the arithmetic.
  std::optional<language::math_id> function{};
};

/// Appends terms to a program, folding what is constant. A constant term that faults stays unfolded, since
/// it may sit behind a guard that never holds.
class term_builder {
public:
  static constexpr std::size_t max_terms = 8'000'000;
  static constexpr std::uint32_t max_height = 4000;

  explicit term_builder(program& code) : code_(code), machine_(code, {}) {}

  /// Where the faults of the terms built next are reported.
  void locate(const position& where) { where_ = where; }
  machine& evaluator() { return machine_; }
  [[nodiscard]] std::optional<std::int64_t> known(term_id id) const { return code_.constant(id); }

  term_id number(std::int64_t value);
  term_id load(term_id address, interval range);
  term_id index(term_id value, interval range);
  term_id binary(syntax::op arithmetic, term_id a, term_id b);
  term_id to_real(term_id integer);
  term_id real(language::math_id function, std::span<const term_id> arguments);
  term_id negation(term_id a);
  term_id truth(term_id a);
  term_id choose(term_id condition, term_id then, term_id otherwise);
  term_id modify(syntax::op arithmetic, term_id address, term_id by, modification how);
  /// Joins `parts` with both, either, sequence or (as binary) addition, in a balanced tree.
  term_id chain(opcode code, std::span<const term_id> parts);
  term_id pair(opcode code, term_id a, term_id b);
  term_id plain(opcode code, term_id a, term_id b = 0, std::size_t count = 0);
  /// The term's value now, or the term itself if it faults or needs an unknown double.
  term_id fold(term_id id);

  /// `parts` are in the order in which they were written.
  formula junction(formula::form kind, std::vector<formula> parts);
  formula negation(formula positive);

private:
  term_id add(term t, std::initializer_list<term_id> children);
  [[nodiscard]] bool may_fault(const formula& f) const;

  program& code_;
  machine machine_;
  std::unordered_map<std::int64_t, term_id> numbers_{{0, program::zero}, {1, program::one}};
  /// How deeply evaluating each term recurses, through calls too.
  std::vector<std::uint32_t> heights_{1, 1};
  position where_;
};

} // namespace tdmacheck::model::detail
