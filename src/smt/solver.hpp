#pragma once

#include "support/budget.hpp"

#include <z3++.h>

#include <memory>
#include <span>
#include <vector>

namespace tdmacheck::smt {

/// The context in which this thread builds its formulas.
z3::context& terms();

struct settings {
  /// Z3 gives up after this many of its resource units. They do not depend on the machine's speed, so neither
  /// does the answer.
  unsigned effort = 0;
  /// On products, Z3's newer arithmetic can search for minutes without counting any.
  bool older_arithmetic = false;
};

/// One problem for Z3, whose limits hold whatever Z3 does.
///
/// Some of Z3's procedures ignore an interrupt. So each problem is copied into a context of its own and
/// solved on a thread that shares nothing with the caller, and at a limit that thread is left behind.
class solver {
public:
  explicit solver(settings chosen) : settings_(chosen) {}

  void add(const z3::expr& formula) { pending_.push_back(formula); }
  /// `assumed` are boolean constants that hold for this call alone. Throws limit_reached if the budget runs
  /// out, and must not be called again after that.
  z3::check_result check(const budget& limits, std::span<const z3::expr> assumed = {});
  /// After a satisfiable answer.
  [[nodiscard]] z3::model model() const;
  /// After an unsatisfiable answer: the positions in `assumed` of those that it needed.
  [[nodiscard]] std::vector<std::size_t> core() const;

private:
  struct job;

  settings settings_;
  std::vector<z3::expr> pending_;
  std::shared_ptr<job> job_;
};

/// The same formulas give the same text, whatever else has been built.
std::string to_smt2(std::span<const z3::expr> formulas);

/// Whether a thread that was left behind is still inside Z3. The program must then end without running the
/// destructors of statics, which that thread uses.
bool is_still_running();

} // namespace tdmacheck::smt
