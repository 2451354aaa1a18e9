#pragma once

#include "differential/oracle/plain_tree.hpp"

#include <bitset>
#include <memory>

namespace tdmacheck::test::plain {

struct state {
  std::vector<int> locations{};
  std::vector<int> cells{};
  /// In ticks, of which a unit of time has `interpreter::ticks_per_unit`.
  std::vector<int> clocks{};
};

/// What a run has really executed. It shows that the generator's constructs are more than dead text.
enum class construct : std::uint8_t {
  template_local_shadows,
  template_parameter_shadows,
  select_shadows,
  quantifier_shadows,
  function_parameter_shadows,
  block_local_shadows,
  constant_template_parameter,
  value_template_parameter,
  reference_template_parameter,
  value_argument,
  reference_argument,
  variable_index,
  field,
  whole_assignment,
  whole_comparison,
  compound_on_digit,
  compound_on_flag,
  increment,
  effect_in_operand,
  effect_in_argument,
  effect_into_double,
  each_digit_loop,
  for_loop,
  while_loop,
  do_loop,
  result,
  variable_clock_bound,
  table_clock_bound,
  clock_difference,
  stop_at_clock_test,
  binary_synchronisation,
  broadcast_reception,
  urgent_synchronisation,
  blocked_by_commitment,
  blocked_by_priority,
  synchronisation_after_branchpoint,
  count,
};
using constructs = std::bitset<static_cast<std::size_t>(construct::count)>;

/// An index into a state's cells or, for a clock, its clocks.
struct place {
  type of = type::none;
  std::size_t address = 0;
};

/// A scope is its innermost name, which leads to all that were declared before it.
struct binding;
using scope = std::shared_ptr<const binding>;
struct binding {
  std::string_view name{};
  scope outer{};
  place at{};
  /// The value of a name that a select, a quantifier or a loop runs through.
  std::optional<int> fixed{};
  const function* code = nullptr;
  /// The names of a process, whose number is `at.address`.
  scope members{};
  /// What a use of this name counts as.
  constructs counts_as{};
};

/// Runs the tree as it stands, from left to right, and looks each name up when it meets it. It throws at a
/// run-time error, of which the generator makes none.
class interpreter {
public:
  explicit interpreter(int ticks) : ticks_per_unit(ticks) {}

  /// Adds the names to a scope, and their cells to `now`. `shadowing` is what hiding a name counts as.
  scope declare(const std::vector<declaration>& declarations, scope names,
                std::optional<construct> shadowing);
  scope instantiate(const automaton& a, const std::vector<expression>& arguments, const scope& globals);
  static scope fix(const std::string& name, int value, const scope& names, construct shadowing);

  int evaluate(const expression& e, const scope& names);
  void note(construct met) { seen.set(static_cast<std::size_t>(met)); }

  const int ticks_per_unit;
  state now{};
  bool deadlocked = false;
  constructs seen{};

private:
  using values = std::vector<int>;

  const scope& look_up(const std::string& name, const scope& names);
  place locate(const expression& e, const scope& names);
  values contents(const expression& e, const scope& names);
  void store(place target, const values& stored);
  place allocate(type of, const values& initial);
  place create(const variable& v, const scope& names);
  place pass(const variable& parameter, const expression& argument, const scope& names);

  int evaluate_binary(const expression& e, const scope& names);
  int test_clock(const expression& e, const scope& names);
  int quantify(const expression& e, const scope& names);
  int assign(const expression& e, const scope& names);
  int increment(const expression& e, const scope& names);
  values call(const expression& e, const scope& names);
  /// Has a value once a `return` has run.
  std::optional<values> execute(const statement& s, scope names);
  std::optional<values> repeat(const statement& loop, const scope& names);

  std::size_t assignments_ = 0;
};

} // namespace tdmacheck::test::plain
