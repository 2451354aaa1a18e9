#pragma once

#include "language/typed.hpp"
#include "model/goal.hpp"
#include "support/budget.hpp"

#include <functional>
#include <map>
#include <span>

namespace tdmacheck::model {

namespace typed = language::typed;

namespace detail {
class translator;
}

/// Values that replace those of global constants; an array's row by row.
using constants = std::map<std::string, std::vector<std::int64_t>>;

using location_test = std::function<bool(process_id, const location&)>;

/// A condition on a state and on what a step makes of it.
struct step_predicate {
  /// Before `holds` is evaluated, `cell` must be given what `value` comes to after the step.
  struct later_value {
    cell_id cell;
    term_id value;
  };
  formula holds;
  std::vector<later_value> later;
};

/// "Radio(2)", or the bare name if there are no arguments.
std::string process_name(const std::string& listed, std::span<const std::int64_t> arguments);

/// The network of a model for fixed constants. It keeps the bindings, so that queries can be added.
class instance {
public:
  /// `resolved` and `limits` must outlive the instance. `default_place` is as in language/priorities.hpp.
  instance(const typed::document& resolved, const constants& given, const budget& limits,
           std::size_t default_place = 0);
  instance(typed::document&&, const constants&, const budget&) = delete;
  instance(instance&&) noexcept;
  ~instance();

  [[nodiscard]] const network& net() const;
  /// Adds terms to the network, so it must not be called during a search.
  formula predicate(const syntax::expression& condition, bool negated = false);
  formula predicate(const typed::expression& condition, bool negated = false);
  step_predicate predicate_on_step(const typed::expression& condition, const typed::symbol& actor,
                                   std::int64_t node);
  term_id integer(const syntax::expression& value);
  /// Some process is at a location that passes the test.
  formula some_at(const location_test& wanted);
  formula all_at(const location_test& wanted);
  formula all_of(std::vector<formula> parts);
  formula negation(formula positive);

  /// Adds the template `name` as the network's observer. A trace observer gets a last location, which every
  /// event that it does not expect leads to.
  void observe(const syntax::identifier& name, observer::form kind);
  /// Adds a clock that the model does not touch, and gives the condition that it has reached `period`.
  formula add_timer(std::int64_t period);
  /// Takes the meta variables on which `wanted` cannot depend out of the state. No query may follow it that
  /// reads other variables than `wanted` does.
  void leave_out_meta_variables(const goal& wanted);

private:
  const typed::document* resolved_;
  /// What the queries declare.
  typed::arena query_nodes_;
  std::unique_ptr<detail::translator> translator_;
};

} // namespace tdmacheck::model
