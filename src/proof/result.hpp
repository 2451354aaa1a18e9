#pragma once

#include "model/instance.hpp"

#include <set>

namespace tdmacheck::proof {

struct script;

enum class status : std::uint8_t { proved, refuted, open };

constexpr std::string_view name_of(status s) {
  constexpr std::array names{"proved", "refuted", "open"};
  return names[static_cast<std::size_t>(s)];
}

/// Names of the model with their values: "clk[0]" is "3", "Radio(0)" is "WAIT".
using valuation = std::vector<std::pair<std::string, std::string>>;

struct refutation {
  model::constants parameters;
  /// "tick[2]", "delay 3", "init", or empty.
  std::string step{};
  /// Empty for a lemma on parameters alone.
  valuation before{};
  valuation after{};
  /// Whether `before` is reachable. Unset if the search reached a limit.
  std::optional<bool> reachable{};
  /// Whether the claim fails in any reachable state with these parameters, and is false rather than too weak.
  std::optional<bool> claim_false{};
};

/// That an action keeps an invariant, or that a lemma or theorem follows.
struct obligation {
  std::string claim;
  std::string action{};
  /// A lemma or theorem is proved only if all that it rests on is.
  status state = status::open;
  /// The solver has shown it from the facts in `used`.
  bool follows = false;
  /// The facts in the solver's unsatisfiable core.
  std::vector<std::string> used{};
  std::string why_open{};
  std::optional<refutation> counter{};
  /// The query in SMT-LIB, if that was asked for.
  std::string smt2{};

  [[nodiscard]] std::string title() const;
};

/// That a set of axioms is true of the definitions which it stands for.
struct axiom_check {
  std::string name;
  /// What the axioms speak of.
  std::string subject;
  /// How far they are checked, such as "for all integers".
  std::string extent;
  status state = status::open;
  /// The query in SMT-LIB, if that was asked for.
  std::string smt2{};
};

/// Each invariant, lemma and theorem, evaluated on all reachable states of one configuration.
struct evaluation {
  /// In the proof's order. Unset where a limit ended the search first.
  std::vector<std::pair<std::string, std::optional<bool>>> holds;
  /// The invariants that fail in the first state in which any does.
  std::vector<std::string> break_first{};
  std::uint64_t zones = 0;
  std::string stopped{};
};

/// What the explorer made of the proved claims on one instance. It found none of them false.
struct opinion {
  model::constants instance;
  /// Those that hold in all its reachable states.
  std::set<std::string> confirmed{};
  std::uint64_t zones = 0;
  /// Why the others are not confirmed.
  std::string shortfall{};
  /// If it met one. The proof says nothing of what would follow it.
  std::string run_time_error{};
};

struct proof_result {
  std::vector<std::string> invariants;
  std::vector<std::string> actions;
  /// For each invariant, each action.
  std::vector<obligation> obligations{};
  std::vector<obligation> lemmas{};
  std::vector<obligation> theorems{};
  /// Empty if a limit was reached before all axioms were checked.
  std::vector<axiom_check> trusted{};
  /// Parameters that meet all assumptions, which shows them to be consistent.
  std::optional<model::constants> instance{};
  /// Assumptions that the given configuration does not meet. They are not used.
  std::vector<std::string> unmet{};
  /// Invariants without all of which the theorems still follow.
  std::vector<std::string> redundant{};
  /// The limit that ended the work early, if one did.
  std::string stopped{};
  std::optional<opinion> explored{};

  /// The lemmas, the invariants' obligations and the theorems.
  std::vector<obligation*> all_obligations();
  [[nodiscard]] std::vector<const obligation*> all_obligations() const;
  [[nodiscard]] status overall() const;
};

/// "N=3, C=4, ...", for the proof's symbolic constants.
std::string parameters_text(const script& proof, const model::constants& values);

} // namespace tdmacheck::proof
