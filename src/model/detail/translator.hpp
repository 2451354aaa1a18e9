#pragma once

#include "model/detail/term_builder.hpp"
#include "model/instance.hpp"

#include <deque>
#include <unordered_map>

namespace tdmacheck::model::detail {

inline constexpr std::size_t max_cells = 8'000'000;
inline constexpr std::size_t max_clocks = 2'000;
inline constexpr std::size_t max_processes = 10'000;
inline constexpr std::size_t max_expansions = 16'000'000;

/// Where something is stored: the number of its first cell, clock or channel, and its layout.
struct place {
  term_id address = program::zero;
  type_ref type{};
};

struct routine {
  /// For a reference, the cell that holds the argument's address.
  std::vector<place> parameters{};
  /// What each parameter is declared as.
  std::vector<type_ref> parameter_types{};
  place result{};
  term_id body = program::zero;
  /// A function that does not can be evaluated while translating.
  bool uses_state = false;
  /// Why it could not be translated, which matters only to whoever calls it.
  std::string refusal{};
};

/// What a symbol stands for in one process.
struct binding {
  /// For a type, its layout alone.
  place storage{};
  /// Set where reading it needs no load.
  std::optional<term_id> value{};
  /// Whether it is part of the state, or may be.
  bool in_state = false;
  const routine* callee = nullptr;
};

/// The bindings of one process, or the global ones.
struct frame {
  /// Put before the names of objects, as in "Radio(1).".
  std::string prefix{};
  std::unordered_map<const typed::symbol*, binding> bindings{};
  /// The cell of the process's location.
  cell_id at = 0;
};

/// Builds the network of a typed document for fixed constants. The methods are grouped by their files.
class translator {
public:
  translator(const budget& limits, std::size_t default_place)
      : limits_(limits), default_place_(default_place) {}
  [[nodiscard]] const network& result() const { return net_; }
  term_builder& builder() { return build_; }

  // processes.cpp
  void translate(const typed::document& model, const constants& given);

  // claims.cpp
  formula query_predicate(const typed::expression& e);
  term_id query_integer(const typed::expression& e);
  step_predicate query_on_step(const typed::expression& e, const typed::symbol& actor, std::int64_t node);
  formula located(bool all, const location_test& wanted);
  void add_observer(const typed::symbol& named, observer::form kind);
  formula add_timer(std::int64_t period);

  // meta_variables.cpp
  void leave_out_meta_variables(const goal& wanted);

private:
  /// `plus - minus + offset`, where the first two are clocks and clock 0 is always zero.
  struct clock_sum {
    term_id plus = program::zero;
    term_id minus = program::zero;
    term_id offset = program::zero;
  };

  void add_processes(const typed::listed_process& listed);
  void instantiate(const typed::symbol& named, const std::string& name,
                   std::span<const std::int64_t> free_values, int priority);
  void bind_parameter(const typed::symbol& parameter, const typed::expression& argument);
  void add_automaton(const typed::automaton& body, const std::string& name, int priority);
  void add_edge(process& owner, const typed::edge& written);
  formula invariant(const typed::expression& e, std::vector<clock_rate>& rates);
  void set_priorities(const typed::priority_order& order);
  void add_vectors(const typed::document& model);

  // clocks.cpp
  /// A part of an invariant that counts where `when` holds. Its rates go to `rates`, and leave `true` behind.
  formula without_rates(const typed::expression& e, term_id when, std::vector<clock_rate>& rates);
  formula chosen_rates(const typed::expression& e, term_id when, std::vector<clock_rate>& rates);
  clock_rate rate_of(const typed::expression& e, term_id when);
  term_id clock_assignment(const place& target, const typed::expression& e, const position& where);

  // storage.cpp
  void declare(const typed::declarations& declared);
  void declare_variable(const typed::symbol& declared);
  void declare_type(const typed::symbol& declared);
  bool has_empty_range(const typed::type& type);
  /// The update that gives a variable without an initialiser its first value.
  term_id default_assignment(const place& target);
  void replace_constant(const typed::symbol& declared, const place& storage);
  type_ref layout_of(const typed::type& type);
  type_ref layout_of_array(const typed::type& type);
  interval domain_of(const typed::type& type);
  place allocate(const std::string& name, const type_ref& type, cell::role kind, const position& where);
  void add_cells(const data_type& type, cell::role kind);
  /// The update that gives `target` the value, or the list of values, `e`.
  term_id assignment(const place& target, const typed::expression& e, const position& where);
  void run_now(term_id update);
  /// Calls `body` for each combination of values of `bound`.
  void for_each_value(std::span<const typed::symbol* const> bound, const std::function<void()>& body);

  // functions.cpp
  void declare_function(const typed::symbol& declared);
  void translate_function(const typed::symbol& declared, routine& made);
  term_id declare_local(const typed::symbol& declared);
  term_id statement(const typed::statement& s);
  term_id loop(const typed::statement& s);
  term_id for_each_loop(const typed::statement& s);
  place referred_to(const typed::expression& argument, const typed::symbol& parameter, const type_ref& type);
  /// Yields the function's integer result, or the address of an array or struct.
  term_id call(const typed::expression& e);
  term_id pass_arguments(const typed::expression& e, const routine& callee, bool& all_constant);

  // expressions.cpp
  const binding& binding_of(const typed::expression& name);
  const frame& frame_of(const typed::expression& process);
  place place_of(const typed::expression& e);
  place chosen_place(const typed::expression& e);
  place element(const place& array, term_id index);
  place field(const place& record, std::size_t number);
  term_id load(const place& from) { return build_.load(from.address, from.type->range); }
  /// An integer, or the bits of a double.
  term_id value(const typed::expression& e);
  term_id value_by_form(const typed::expression& e);
  term_id absolute(const typed::expression& e);
  term_id after_step(const typed::expression& e);
  /// Evaluates `e`, of any type, and drops its value.
  term_id effects(const typed::expression& e);
  std::int64_t constant(const typed::expression& e);
  std::int64_t constant(term_id id, const position& where);

  // doubles.cpp
  /// A new unknown double.
  std::int64_t unknown(std::string origin);
  void freeze_doubles(const typed::symbol& declared, const place& storage);
  /// Gives the term up where it has to decide on an unknown double, and yields that double.
  term_id unless_unknown(term_id without_effects);
  /// Likewise, if nothing depends on the statement.
  term_id unless_unknown(term_id translated, const typed::statement& s);
  /// What happens on the way to a value that nothing reads.
  term_id effects_of_unread(const typed::expression& e);
  term_id unknown_value(const typed::expression& e);
  term_id foreign_code(const typed::expression& e);
  term_id math_call(const typed::expression& e);
  term_id sum_of_doubles(const typed::expression& e);

  // conditions.cpp
  formula condition(const typed::expression& e);
  formula comparison(const typed::expression& e);
  formula clock_comparison(const typed::expression& e);
  clock_sum sum_of(const typed::expression& e);
  clock_sum combined(const typed::expression& e, bool subtract);
  formula junction(const typed::expression& e);
  formula quantified(const typed::expression& e);
  formula chosen_condition(const typed::expression& e);

  const budget& limits_;
  std::size_t default_place_;
  network net_;
  term_builder build_{net_.code};
  frame globals_;
  /// By the process's name.
  std::map<std::string, frame> processes_;
  frame* current_ = &globals_;
  std::deque<routine> routines_;
  routine* current_routine_ = nullptr;
  constants given_;
  std::vector<object> meta_variables_;
  std::set<const typed::symbol*> written_doubles_;
  std::map<std::string, event_id> events_;
  std::vector<step_predicate::later_value> later_values_;
  std::size_t expansions_ = 0;
  bool in_query_ = false;
};

/// Whether two types have the same layout, whatever the ranges of their integers.
bool compatible(const data_type& a, const data_type& b);
/// Whether they are compatible, and each integer of `outer` can hold every value of its match in `inner`.
bool fits_into(const data_type& inner, const data_type& outer);
type_ref integer_type(interval range);

} // namespace tdmacheck::model::detail
