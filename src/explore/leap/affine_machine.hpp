#pragma once

#include "model/machine.hpp"
#include "support/numbers.hpp"

#include <exception>

namespace tdmacheck::explore {

/// An integer that is `value + k * slope` in round k.
struct affine {
  std::int64_t value = 0;
  std::int64_t slope = 0;
  friend bool operator==(affine, affine) = default;
};

/// Evaluates terms for many rounds at once, and tells which cells that really touches. Round 0 is an ordinary
/// evaluation. Each decision on the way limits the rounds to those in which it would fall the same way.
class affine_machine {
public:
  /// The evaluation ends in a run-time error, or needs what only model::machine can do.
  struct gives_up : std::exception {};

  /// Of a cell of the state.
  struct access {
    model::cell_id cell;
    /// It is written, and in some round with another value than it had.
    bool changes;
  };

  static constexpr std::int64_t all_rounds = INT64_MAX;

  explicit affine_machine(const model::program& code);

  /// Takes on the values of `state`, which it reads in place and never changes.
  void load(const model::machine& state);
  [[nodiscard]] affine peek(model::cell_id cell) const;
  /// Neither checks nor logs.
  void poke(model::cell_id cell, affine to);

  /// A term that must not change the state, and must have the same value in all rounds.
  std::int64_t value(model::term_id id) { return steady(start(id, false)); }
  bool holds(model::term_id id) { return truth(start(id, false)); }
  void run(model::term_id id) { start(id, true); }
  std::int64_t read_steady(model::cell_id cell) { return steady(read(cell)); }
  void write(model::cell_id cell, affine to);

  /// The caller clears these three.
  std::vector<access> accesses;
  std::vector<model::clock_reset> resets;
  /// What was evaluated goes the same way in all rounds up to this one.
  std::int64_t last_round = all_rounds;

private:
  void keep_within(wide value, wide slope, wide low, wide high);
  /// The result of arithmetic, in those rounds in which it is far from an overflow.
  affine result(std::int64_t value, wide slope);
  std::int64_t steady(affine x);
  bool is_within(affine x, model::interval range);
  void require_within(affine x, model::interval range);
  bool truth(affine x) { return !is_within(x, {}); }
  void keep_order(affine x, affine y);
  affine divide(const model::term& t, std::int64_t value, affine x, affine y);
  affine calculate(const model::term& t, affine x, affine y);

  affine read(model::cell_id cell);
  affine store(model::cell_id cell, affine to);
  model::cell_id address(model::term_id id) { return static_cast<model::cell_id>(steady(evaluate(id))); }
  void count_step();
  affine start(model::term_id id, bool may_write);
  affine evaluate(model::term_id id);
  affine modify(const model::term& t);
  affine on_block(const model::term& t);
  affine execute(const model::term& t);

  const model::program& code_;
  const model::machine* base_ = nullptr;
  /// A cell has its value here if its stamp is the epoch, and otherwise in the base.
  std::vector<affine> overlay_;
  std::vector<std::uint64_t> stamps_;
  std::uint64_t epoch_ = 0;
  std::int64_t steps_ = 0;
  bool may_write_ = false;
  bool leaving_ = false;
};

} // namespace tdmacheck::explore
