#pragma once

#include "model/program.hpp"

#include <span>

namespace tdmacheck::model {

/// A run-time error of the model itself, such as an index out of range.
class fault : public std::runtime_error {
public:
  enum class cause : std::uint8_t { error, out_of_range, assertion };
  fault(cause why, const position& where, std::string_view message)
      : std::runtime_error(where.label() + ": " + std::string(message)), why_(why) {}
  [[nodiscard]] cause why() const { return why_; }

private:
  cause why_;
};

/// An integer or a decision depends on a double that the search cannot know. That is no error of the model,
/// but the end of the query.
class unknown_needed : public input_error {
public:
  unknown_needed(std::int64_t unknown, std::string_view message)
      : input_error("{}", message), bits(unknown) {}
  std::int64_t bits;
};

/// `clock` becomes `source + value`. Clock 0 is always zero.
struct clock_reset {
  std::uint32_t clock;
  std::int64_t value;
  std::uint32_t source = 0;
};

/// Evaluates terms in place. It logs what they write, so that a transition costs its writes and not a copy
/// of the state.
class machine {
public:
  /// Loop iterations and calls within one guard or update.
  static constexpr std::int64_t max_steps = 10'000'000;

  struct write {
    cell_id target;
    std::int64_t old;
  };

  machine(const program& code, std::vector<std::int64_t> initial)
      : memory(std::move(initial)), code_(&code) {}

  /// A term that must not change the state.
  std::int64_t value(term_id id) {
    const term& t = code_->terms[id];
    return t.code <= opcode::cell_outside ? leaf(t) : start(t, false);
  }
  void run(term_id id) { start(code_->terms[id], true); }
  /// The term's arithmetic on `x` and `y`.
  [[nodiscard]] std::int64_t calculate(const term& t, std::int64_t x, std::int64_t y) const;
  /// The term's function on doubles.
  [[nodiscard]] std::int64_t calculate_real(const term& t, std::int64_t x, std::int64_t y,
                                            std::int64_t z) const;
  void set(cell_id target, std::int64_t to) {
    writes_.push_back({target, memory[target]});
    memory[target] = to;
  }

  [[nodiscard]] std::span<const write> writes() const { return writes_; }
  [[nodiscard]] std::span<const clock_reset> resets() const { return resets_; }
  /// Takes back the logged writes.
  void undo();
  /// Keeps them, and starts a new log.
  void commit();

  std::vector<std::int64_t> memory;

private:
  [[nodiscard]] std::int64_t leaf(const term& t) const {
    if (t.code == opcode::constant)
      return t.range.low;
    return t.code == opcode::load ? memory[t.a]
                                  : t.range.contains(memory[t.a]) == (t.code == opcode::cell_within);
  }
  std::int64_t operand(term_id id) {
    const term& t = code_->terms[id];
    return t.code <= opcode::cell_outside ? leaf(t) : evaluate(t);
  }
  cell_id address(term_id id) { return static_cast<cell_id>(operand(id)); }

  std::int64_t start(const term& t, bool may_write);
  std::int64_t evaluate(const term& t);
  std::int64_t evaluate_rare(const term& t);
  std::int64_t evaluate_real(const term& t);
  std::int64_t store(const term& t, cell_id target, std::int64_t to);
  void count_step(const term& t);
  [[noreturn]] void fail(const term& t, std::string_view message,
                         fault::cause why = fault::cause::error) const;

  const program* code_;
  std::vector<write> writes_;
  std::vector<clock_reset> resets_;
  std::int64_t steps_ = 0;
  bool may_write_ = false;
  bool leaving_ = false;
};

} // namespace tdmacheck::model
