#pragma once

#include "explore/symmetry/symbolic_machine.hpp"

namespace tdmacheck::explore::symmetry {

/// Proves that an exchange is an automorphism: it takes each transition, delay and run-time error of a state
/// to one of the exchanged state, and keeps the truth of the observed formulas. The initial state is free.
///
/// A network's behaviour is a set of rules: its locations, its edges and its synchronisation vectors. Each
/// rule, seen through the exchange, must have the normal form of a rule that the network has. Since an
/// exchange is its own inverse, the rules are then permuted. No declaration is trusted.
///
/// Construction and proofs may throw out_of_reach.
class prover {
public:
  prover(const model::network& net, std::span<const model::formula> observed, normal_forms& forms);

  /// Each names the processes that it belongs to, by the cells of their locations.
  [[nodiscard]] std::span<const form_id> rules() const { return rules_; }
  /// Proofs cover only the states in which each other cell holds its initial value.
  [[nodiscard]] bool varies(model::cell_id cell) const { return varies_[cell]; }
  bool is_automorphism(const exchange& candidate);

private:
  /// An edge that may receive a broadcast, and has an update.
  struct receiver {
    model::process_id process;
    model::interval channels;
    model::term_id update;
  };

  void find_receivers();
  [[nodiscard]] bool permutes_states(const exchange& candidate) const;
  bool keeps_broadcasts(const exchange& candidate);
  bool commute(model::term_id first, model::term_id second);

  const model::network& net_;
  std::span<const model::formula> observed_;
  normal_forms& forms_;
  std::vector<bool> varies_;
  /// In the order of their processes.
  std::vector<receiver> receivers_;
  std::set<std::pair<model::term_id, model::term_id>> commuting_;
  /// Sorted.
  std::vector<form_id> rules_;
  std::vector<form_id> observed_forms_;
};

} // namespace tdmacheck::explore::symmetry
