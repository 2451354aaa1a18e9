#pragma once

#include "proof/result.hpp"
#include "proof/transition.hpp"
#include "smt/solver.hpp"

#include <set>

namespace tdmacheck::proof {

/// How much Z3 may work on one question, in its own units.
inline constexpr unsigned solver_effort = 40'000'000;

struct goal {
  enum class form : std::uint8_t {
    claim,          ///< `claim` holds, after `action` if there is one
    contradiction,  ///< the facts cannot all hold
    no_instance,    ///< they cannot, for constants that fit in 64 bits
    presupposition, ///< what the background theory's axioms presuppose holds of all nodes
  };
  form kind = form::claim;
  const fact* claim = nullptr;
  /// As for a transition.
  std::string action{};
};

struct premises {
  /// Assumptions, invariants and proved lemmas.
  std::vector<const fact*> facts;
  /// The assumptions from which the background theory's presupposition follows. Without them its axioms are
  /// not used.
  std::optional<std::vector<std::string>> theory_rests_on{};
};

enum class encoding : std::uint8_t {
  general, ///< for all node counts; any values are only added facts, and a model may be spurious
  exact,   ///< the values fix the node count and perhaps more, and a model is a real counterexample
};

/// The negation of a goal under premises, as one quantifier-free formula.
class query {
public:
  query(const script& proof, const family& model, const goal& wanted, const premises& given,
        const model::constants& values, encoding how);
  query(const query&) = delete;

  /// Unsatisfiable means that the goal follows. Facts named in `without` are left out.
  z3::check_result solve(const budget& limits, const std::set<std::string>& without = {});
  /// After an unsatisfiable answer.
  std::vector<std::string> core();
  /// After a satisfiable answer to an exact query. It has small constants and whole clock values if it can.
  refutation counterexample(const budget& limits);
  std::string to_smt2();

private:
  /// An instance of the fact called `name`, or of none.
  struct assertion {
    std::string name;
    z3::expr formula;
  };

  void add_held_ids();
  void deny_goal(const goal& wanted);
  [[nodiscard]] bool is_usable(const fact& f, const premises& given) const;
  [[nodiscard]] environment environment_of(const fact& f) const;
  void assume_hints(const premises& given);
  void assume_instance(const hint& given, const environment& in);
  void assume_facts(const goal& wanted, const premises& given);
  void assume_constants(const model::constants& values, bool within_64_bits);
  void assume_natural_ranges(const model::constants& values);
  void assume_axioms();
  void hand_to_solver();
  void add(const z3::expr& formula) { asserted_.push_back({.formula = formula}); }
  void add(const std::vector<z3::expr>& formulas);
  void prefer(const std::vector<z3::expr>& formulas, z3::model& found, const budget& limits);
  std::vector<z3::expr> constants_are_small();
  std::vector<z3::expr> clocks_are_whole();
  model::constants constants_in(const z3::model& found);
  std::vector<z3::expr> indices_of(const family::variable& v, const z3::model& found);
  valuation values_in(const z3::model& found, const symbolic_state& state);

  const script& proof_;
  const family& model_;
  std::string action_;
  std::optional<std::vector<std::string>> theory_rests_on_;
  term_factory terms_;
  encoder encode_;
  std::optional<transition> step_;
  /// The state of which the facts hold; none before the initial one, or for a claim on parameters alone.
  const symbolic_state* now_ = nullptr;
  smt::solver solver_;
  std::vector<assertion> asserted_;
  /// For each fact, the constant that turns its instances on, so that a core can name it.
  std::vector<assertion> switches_;
  /// The names and constants of those that were on in the last call.
  std::vector<std::string> names_on_;
  std::vector<z3::expr> switched_on_;
};

} // namespace tdmacheck::proof
