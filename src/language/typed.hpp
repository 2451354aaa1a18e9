#pragma once

#include "language/syntax.hpp"

#include <deque>
#include <map>

/// A model with every name bound to its declaration and every expression typed. The explorer and the prover
/// both read this tree, and neither looks a name up again. Sizes and ranges are still expressions, since a
/// constant may be replaced or left open.
namespace tdmacheck::language::typed {

struct automaton;
struct symbol;
struct type;

struct expression {
  enum class form : std::uint8_t {
    literal,      ///< `value`
    real_literal, ///< the double whose bits are `value`
    real,         ///< the function number `value` of `math_functions()`, on doubles
    to_real,      ///< the operand, an integer, as a double
    unknown,      ///< a double that no search knows: a draw of the function `named`, or else a clock's
    foreign,      ///< the body of an imported function, whose name stands at `where`
    name,         ///< `named`; if a query reaches into a process, that is the operand
    element,      ///< array, index
    field,        ///< of the operand, by its number `value`
    list,         ///< the elements or fields of an initial value
    process,      ///< the process of the system that `named` gives with these arguments
    at_location,  ///< the operand, a process, is at its location number `value`
    deadlock,     ///< no transition is possible, now or later
    rate,         ///< clock, the rate that it is said to have
    call,         ///< function, arguments
    absolute,     ///< abs(operand)
    assertion,    ///< assert(operand)
    arithmetic,   ///< left `operation` right
    comparison,   ///< left `operation` right
    truth,        ///< operand != 0, wherever an integer goes into a boolean
    negation,     ///< !operand
    conjunction,  ///< left && right
    disjunction,  ///< left || right
    conditional,  ///< test, then, otherwise
    assign,       ///< target = value
    modify,       ///< target `operation`= value
    modify_after, ///< the same, but it yields the old value
    sequence,     ///< each operand in turn, for its effect
    forall,       ///< the operand, over `bound`
    exists,       ///< likewise
    sum,          ///< likewise
    after,        ///< in a proof, the operand's value after the step
  };

  form kind = form::literal;
  syntax::op operation = syntax::op::add;
  /// It denotes storage, and so has an address.
  bool is_place = false;
  bool is_writable = false;
  /// Evaluating it can assign to anything but a double of the state, fail an assertion or run foreign code.
  bool has_effects = false;
  /// Its value can depend on a variable or location of the state.
  bool reads_state = false;
  std::uint32_t depth = 1;
  const type* of = nullptr;
  position where{};
  std::vector<expression> operands{};
  const symbol* named = nullptr;
  std::int64_t value = 0;
  std::vector<const symbol*> bound{};
};

struct type {
  enum class form : std::uint8_t {
    integer,
    boolean,
    clock,
    channel,
    array,
    record,
    nothing,
    real,     ///< doubles and hybrid clocks
    text,     ///< a string, which only foreign code could read
    time,     ///< arithmetic on clocks
    process,  ///< what stands before the dot in a query
    callable, ///< the name of a function or template
    type_name,
  };
  struct range {
    expression low;
    expression high;
  };
  struct field {
    std::string name;
    const type* of;
  };

  form kind = form::integer;
  position where{};
  /// Unset for plain `int`, which is no domain to select from or quantify over.
  std::optional<range> values{};
  /// Plain `const int`. UPPAAL keeps only variables to 16 bits.
  bool wide = false;
  bool urgent = false;
  bool broadcast = false;
  /// A hybrid clock, and no double.
  bool hybrid = false;
  const type* index = nullptr;
  const type* element = nullptr;
  std::vector<field> fields{};
  /// The typedef that declared it.
  const symbol* name = nullptr;
  std::uint32_t depth = 1;

  [[nodiscard]] bool is_number() const { return kind == form::integer || kind == form::boolean; }
  [[nodiscard]] bool is_time() const { return kind == form::clock || kind == form::time; }
  [[nodiscard]] bool is_domain() const { return kind == form::boolean || values.has_value(); }
  [[nodiscard]] bool is_real() const { return leaf().kind == form::real; }
  /// Also if only a field is.
  [[nodiscard]] bool holds_real() const;
  [[nodiscard]] bool is_scalar() const { return is_number() || kind == form::real; }
  /// An array or struct of integers and doubles.
  [[nodiscard]] bool is_aggregate() const;
  [[nodiscard]] const type& leaf() const;
};

struct statement {
  // clang-format off
  enum class form : std::uint8_t {
    block, evaluate, declare, branch, while_loop, do_loop, for_loop, for_each, leave
  };
  // clang-format on
  form kind = form::block;
  position where{};
  /// A for loop has its start, condition and step here.
  std::vector<expression> expressions{};
  std::vector<statement> body{};
  /// Variables and types, or the counter of a for-each loop.
  std::vector<const symbol*> declared{};
};

struct function {
  std::vector<const symbol*> parameters{};
  statement body{};
  /// On anything but its own variables.
  bool has_effects = false;
  bool reads_state = false;
};

/// What a template or an instance is, as far as the system line is concerned.
struct process_maker {
  std::vector<const symbol*> parameters{};
  /// For an instance: the template or instance that it calls, and with what.
  const symbol* called = nullptr;
  std::vector<expression> arguments{};
  /// The template at the end of that chain.
  const automaton* body = nullptr;
  bool is_listed = false;
  /// What is wrong with it, which matters only to whoever uses it.
  std::string refusal{};
};

/// One declaration. Two names are the same thing exactly if they have the same symbol.
struct symbol {
  enum class role : std::uint8_t {
    variable, ///< part of the state: an integer, clock or channel, or a reference to one
    local,    ///< of a function or an update
    constant,
    bound, ///< by a select, a quantifier or a fact
    type,
    function,
    process,
    location,
    built_in,
    definition, ///< of a proof; the resolver replaces it, so no expression names one
    argument,   ///< of a definition, likewise
  };

  role kind = role::variable;
  std::string name{};
  position where{};
  /// For a function, that of its result.
  const type* of = nullptr;
  bool read_only = false;
  bool is_reference = false;
  bool is_meta = false;
  /// A constant that a proof leaves open, whatever its initial value. Every other is fixed.
  bool is_symbolic = false;
  std::optional<expression> initial{};
  position initial_text{};
  /// The template that it belongs to.
  const automaton* owner = nullptr;
  const function* code = nullptr;
  const process_maker* maker = nullptr;
  /// Of a location.
  std::uint32_t number = 0;
  /// What is wrong with a function or type, which matters only to whoever uses it.
  std::string refusal{};
};

struct scope {
  const scope* outer = nullptr;
  std::map<std::string, const symbol*, std::less<>> names{};

  /// Null if neither this scope nor one around it has the name.
  [[nodiscard]] const symbol* find(std::string_view name) const;
};

/// One `chan priority` declaration.
struct priority_order {
  position where{};
  /// In rising priority.
  std::vector<std::vector<expression>> levels{};
  std::optional<std::size_t> default_level{};
};

/// Variables, constants, types and functions in the order in which they are set up.
struct declarations {
  std::vector<const symbol*> symbols{};
  std::vector<priority_order> priorities{};
};

struct location {
  std::string name{};
  position where{};
  std::optional<expression> invariant{};
  bool initial = false;
  bool urgent = false;
  bool committed = false;
  /// The edges lead around it, so no process is ever there.
  bool is_branchpoint = false;
  std::vector<std::string> labels{};
};

struct synchronisation {
  expression channel{};
  bool sends = false;
};

struct edge {
  position where{};
  std::uint32_t source = 0;
  std::uint32_t target = 0;
  std::vector<const symbol*> selects{};
  std::optional<expression> guard{};
  std::optional<synchronisation> sync{};
  std::optional<statement> update{};
  std::string event{};
};

/// A template.
struct automaton {
  const symbol* name = nullptr;
  declarations locals{};
  std::vector<location> locations{};
  std::vector<edge> edges{};
  /// Its parameters, declarations and locations.
  scope members{};
};

/// Owns the nodes that the tree points to. They keep their addresses when it is moved.
struct arena {
  arena() = default;
  arena(arena&&) = default; // NOLINT(performance-noexcept-move-constructor): moving a deque allocates.
  arena& operator=(arena&&) = default;

  std::deque<symbol> symbols;
  std::deque<type> types;
  std::deque<function> functions;
  std::deque<process_maker> makers;
  std::deque<automaton> automata;
  std::deque<scope> scopes;
};

struct listed_process {
  const symbol* named = nullptr;
  position where{};
  int priority = 0;
};

struct document {
  arena nodes{};
  const scope* names = nullptr;
  declarations globals{};
  std::vector<listed_process> system{};
  std::vector<std::vector<syntax::vector_part>> vectors{};
  position start{};
};

/// The one type of a form that has no parts.
const type* basic_type(type::form kind);
expression literal(std::int64_t value, const position& where = {});
/// A node with the effects and reads of its operands. It is refused if it nests too deeply.
expression make(expression::form kind, const type* of, position where, std::vector<expression> operands = {});

/// The variable's initialiser or, if it has none, what each of its integers starts at: 0, or the least value
/// of a range without 0. It is not for structs.
expression initial_value_of(const symbol& variable);

/// The variable or constant of which a place is a part; null if that depends on a condition or a call.
const symbol* root_of(const expression& place);

/// Calls `visit` on `e` and on everything below it, but not on what its names stand for.
template <class Visitor>
void for_each_node(const expression& e, const Visitor& visit) {
  visit(e);
  for (const symbol* variable : e.bound)
    if (variable->of->values) {
      for_each_node(variable->of->values->low, visit);
      for_each_node(variable->of->values->high, visit);
    }
  for (const expression& operand : e.operands)
    for_each_node(operand, visit);
}

} // namespace tdmacheck::language::typed
