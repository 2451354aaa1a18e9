#pragma once

#include "protocol/automata.hpp"
#include "protocol/constant_values.hpp"
#include "protocol/finding.hpp"
#include "protocol/sweep_scheme.hpp"
#include "support/settings.hpp"

namespace tdmacheck::protocol {

class configuration;
using configuration_ref = std::shared_ptr<const configuration>;

/// The values of one parameter that meet the side conditions, in whole steps.
struct valid_values {
  std::int64_t first = 0;
  std::int64_t last = 0;
  /// The least and the greatest that are probably safe.
  std::optional<std::pair<std::int64_t, std::int64_t>> promising{};
};

/// What is known of a configuration whose network is shown.
struct picture_request {
  struct violation {
    std::shared_ptr<const counterexample> run;
    /// Such as "at guard 2", if it is of a neighbouring configuration.
    std::string where{};
  };

  verdict answer = verdict::unknown;
  std::vector<violation> violations{};
  /// Whether the protocol's own theory applies.
  bool with_margins = true;
};

/// A protocol with a value for each of its parameters. It never changes, so threads may share it.
class configuration {
public:
  virtual ~configuration() = default;

  // ---- Its neighbours

  /// The same with the numbers in `given`. It keeps what took long to read, such as the topology.
  [[nodiscard]] virtual configuration_ref with(const settings& given, notes& remarks) const = 0;

  // ---- For a protocol that lists monotone parameters; no other is asked

  /// The steps of the value are 10^-places.
  [[nodiscard]] virtual configuration_ref with_value(std::string_view name, decimal value) const;
  /// The least whole value that the other parameters allow.
  [[nodiscard]] virtual std::int64_t least_value_of(std::string_view name) const;
  /// Only for a configuration that breaks no rule.
  [[nodiscard]] virtual valid_values values_of(std::string_view name, int places, const budget& limits) const;
  [[nodiscard]] virtual std::string with_unit(std::string_view name, decimal value) const;

  // ---- Deciding it

  /// The first side condition that it breaks, in words. Only one that breaks none can be checked.
  [[nodiscard]] virtual std::optional<std::string> broken_rule() const = 0;
  [[nodiscard]] virtual finding check(const check_options& options, const budget& limits) const = 0;
  /// Whether `check` would find it safe without looking for a run. False says nothing, and is the answer at a
  /// limit.
  [[nodiscard]] virtual bool is_plainly_safe(const check_options& /*options*/,
                                             const budget& /*limits*/) const {
    return false;
  }
  /// For its definition's `model()`. Refused if that cannot state all of it.
  [[nodiscard]] virtual automata as_automata() const = 0;
  /// The same for a user's copy.
  [[nodiscard]] virtual automata as_automata_in(const model_file& /*copy*/) const { return as_automata(); }
  /// What constraints read: those of `as_automata`, unless there is a cheaper way. It must outlive them.
  [[nodiscard]] virtual constant_values constants() const;
  /// The assumptions that it puts into a user's copy through the constants.
  [[nodiscard]] virtual std::vector<std::string> assumptions_in_a_copy() const { return {}; }
  [[nodiscard]] virtual std::string exported(checker to, const budget& limits) const = 0;

  // ---- Its risk: a bound on the probability that a frame has a violation, if messages are lost at random

  /// Whether the user has asked for it.
  [[nodiscard]] virtual bool has_risk() const { return false; }
  [[nodiscard]] virtual std::optional<double> acceptable_risk() const { return std::nullopt; }
  /// Nothing at a limit.
  [[nodiscard]] virtual std::optional<double> risk_bound(const budget& /*limits*/) const {
    return std::nullopt;
  }
  /// Whether the bound is acceptable, which is cheaper to know than the bound. Throws limit_reached.
  [[nodiscard]] virtual bool meets_risk(const budget& /*limits*/) const { return true; }
  /// The same for all values from its own to that of `last`, of a parameter that is unsafe on both sides.
  /// Nothing if they may differ, which a single value does not.
  [[nodiscard]] virtual std::optional<bool> meets_risk_up_to(const configuration& /*last*/,
                                                             const budget& /*limits*/) const {
    return true;
  }
  /// Adds it and where it comes from, if the user has asked for it or a reviewer would.
  virtual void add_risk(document::result& /*out*/, const budget& /*limits*/) const {}

  // ---- Sweeping it

  [[nodiscard]] virtual sweep_point as_sweep_point() const = 0;
  /// All that `given` says beside the numbers which a sweep may vary, the same on any machine.
  [[nodiscard]] virtual std::string grid_identity(const settings& given) const = 0;
  /// Whether a check on its network takes only microseconds.
  [[nodiscard]] virtual bool is_quick_to_check(const check_options& options) const = 0;
  /// Adds facts for a reviewer: the kind of network and, if `in_detail`, what depends on its size.
  virtual void describe_network(document::result& out, bool in_detail) const = 0;

  // ---- Showing it

  /// What the verdict says of it, to follow "safe: ".
  [[nodiscard]] virtual std::string meaning_of(verdict answer) const = 0;
  [[nodiscard]] virtual std::vector<std::string> assumptions() const = 0;
  /// Adds its facts, its data as `config`, and its part of the inputs.
  virtual void describe(document::result& out) const = 0;
  /// Adds what is so whatever the model, such as the network's size and parts.
  virtual void add_structure(document::result& out, const document::demand& wanted) const = 0;
  /// For a safe one: adds how it would fare if more went wrong than it assumes.
  virtual void add_reserve(document::result& /*out*/, const budget& /*limits*/) const {}
  /// Adds where the protocol's own theory finds it weakest.
  virtual void add_margins(document::result& out, const finding& found, const document::demand& wanted,
                           const budget& limits) const = 0;
  /// Runs and adds the simulation that `given` asks for.
  virtual void add_simulation(document::result& /*out*/, const settings& given,
                              const budget& /*limits*/) const {
    given.required("simulate").refuse("this model cannot be simulated");
  }
  /// Adds, for a reviewer, the network as a picture and node by node.
  virtual void add_picture(document::result& out, const picture_request& known,
                           const budget& limits) const = 0;
};

/// Adds the assumptions and the remarks, as facts and as data.
void add_assumptions(document::result& out, const std::vector<std::string>& assumed, const notes& remarks);

} // namespace tdmacheck::protocol
