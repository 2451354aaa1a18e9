#pragma once

#include "proof/result.hpp"
#include "proof/transition.hpp"

#include <set>

namespace tdmacheck::proof {

struct goal {
  /// Null to ask whether the facts contradict each other or, with `slots_proper`, imply proper slots.
  const fact* claim = nullptr;
  /// As for a transition.
  std::string action{};
  bool slots_proper = false;
};

struct premises {
  /// Assumptions, invariants and proved lemmas.
  std::vector<const fact*> facts;
  /// The assumptions from which proper slots follow. Without them there are no slot axioms.
  std::optional<std::vector<std::string>> slots_by{};
};

/// The negation of a goal under premises, as one quantifier-free formula in a Z3 context of its own.
class query {
public:
  /// With `exact`, `values` fixes N and perhaps more, and a model is a real counterexample. Without it any
  /// values are only added facts, and a model may be spurious.
  query(const script& proof, const family& model, const goal& wanted, const premises& given,
        const model::constants& values, bool exact);

  /// Unsatisfiable means that the goal follows. Facts named in `without` are left out.
  z3::check_result solve(const budget& limits, const std::set<std::string>& without = {});
  /// After an unsatisfiable answer.
  std::vector<std::string> core();
  /// After a satisfiable answer to an exact query. It has whole clock values if any model has.
  refutation counterexample(const budget& limits);
  std::string to_smt2();

private:
  void deny_goal(const goal& wanted, bool timeless);
  void assume(const fact& f, const z3::expr& instance);
  void assume_all(const z3::expr_vector& formulas);
  void fix_values(const model::constants& values);
  valuation values_in(const z3::model& found, const symbolic_state& state);

  const family& model_;
  std::string action_;
  std::optional<std::vector<std::string>> slots_by_;
  z3::context z_;
  theory theory_;
  encoder encoder_;
  std::optional<transition> step_;
  z3::solver solver_;
  /// The formulas, each with the name of the fact that it is an instance of, or none.
  std::vector<std::pair<std::string, z3::expr>> asserted_;
  std::vector<std::string> names_;
};

/// Checks the product axioms against real multiplication, and the slot axioms against their definitions.
std::vector<obligation> check_axioms(const budget& limits);

} // namespace tdmacheck::proof
