#pragma once

#include "model/instance.hpp"

namespace tdmacheck::proof {

enum class status : std::uint8_t { proved, refuted, open };

constexpr std::string_view name_of(status s) {
  return s == status::proved ? "proved" : s == status::refuted ? "refuted" : "open";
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
  status state = status::open;
  /// The facts in the solver's unsatisfiable core.
  std::vector<std::string> used{};
  std::string why_open{};
  std::optional<refutation> counter{};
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

struct proof_result {
  std::vector<std::string> invariants;
  std::vector<std::string> actions;
  /// For each invariant, each action.
  std::vector<obligation> obligations{};
  std::vector<obligation> lemmas{};
  std::vector<obligation> theorems{};
  /// The axioms, each checked against its definition; `action` says how far.
  std::vector<obligation> trusted{};
  /// Parameters that meet all assumptions, which shows them to be consistent.
  std::optional<model::constants> instance{};
  /// Assumptions that the given configuration does not meet. They are not used.
  std::vector<std::string> unmet{};
  /// Invariants without all of which the theorems still follow.
  std::vector<std::string> redundant{};

  [[nodiscard]] status overall() const;
};

} // namespace tdmacheck::proof
