#pragma once

#include "explore/reach/search.hpp"
#include "model/instance.hpp"
#include "proof/script.hpp"

#include <set>

namespace tdmacheck::proof {

/// The model with one set of values for its constants, and claims of the proof as formulas on it.
class concrete_proof {
public:
  /// Where a claim fails; for a lemma on a step, with one actor.
  struct breach {
    const fact* claim;
    model::formula where;
    /// As in "tick[2]"; empty for a claim on states.
    std::string step{};
    std::vector<model::step_predicate::later_value> later{};
  };

  concrete_proof(const script& proof, const model::constants& values, const budget& limits);

  /// Refuses a claim that the explorer cannot state, and is then as it was.
  void watch(const fact& claim);
  /// Whether an assumption, which speaks of constants alone, is true of these.
  bool meets(const fact& assumption);

  [[nodiscard]] const model::network& net() const { return instance_.net(); }
  [[nodiscard]] const std::vector<breach>& breaches() const { return breaches_; }
  [[nodiscard]] std::string step_name(model::participant starter, model::machine& before) const;
  /// Makes the zones of a search fine enough for a watched claim.
  void observe(const fact& claim, explore::question& asked) const;
  [[nodiscard]] bool needs_exact_zones(const fact& claim) const;
  /// Constraints that some valuation of `z` meets in breach of the claim.
  std::optional<explore::conjunction> find(const breach& b, explore::stepper& steps,
                                           const zone::dbm& z) const;

private:
  [[nodiscard]] std::set<std::string> steps_of(const std::string& action) const;

  model::instance instance_;
  /// By process and edge; empty where the channel depends on the state.
  std::vector<std::vector<std::string>> step_names_;
  std::vector<breach> breaches_;
};

/// "tick" for "tick[2]", and "delay" for "delay 3".
std::string action_of(const std::string& step);

} // namespace tdmacheck::proof
