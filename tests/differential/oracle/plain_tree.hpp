#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// A second reading of UPPAAL's language, for random networks. Nothing in this namespace uses src/.
namespace tdmacheck::test::plain {

/// A digit is also an index, so every array has this many elements.
constexpr int digits = 3;
constexpr std::array location_names{"A", "progress", "accept"};
constexpr int progress_location = 1;
constexpr int accept_location = 2;

enum class type : std::uint8_t {
  none,
  digit,   ///< int[0,2]
  flag,    ///< bool
  row,     ///< an array of digits
  record,  ///< a struct of `record_fields`
  shelf,   ///< an array of records
  length,  ///< int
  lengths, ///< an array of those
  real,    ///< double
  clock,
  turn, ///< int[1,2], which starts at 1
};

struct field {
  const char* name;
  type of;
};
inline constexpr std::array record_fields{field{"n", type::digit}, field{"cells", type::row},
                                          field{"on", type::flag}};

/// `none`, unless it is an array.
type element_of(type array);
/// The number of scalars in it.
std::size_t size_of(type whole);

struct operation {
  std::string_view spelling;
  /// A higher one binds tighter.
  int level;
  int (*apply)(int, int);
};
const operation& operation_spelled(std::string_view spelling);

struct expression {
  enum class form : std::uint8_t {
    number,
    truth,
    half, ///< 0.5
    list, ///< an initialiser in braces
    name,
    element,
    field,
    member,   ///< the operand, as the process `name` sees it
    location, ///< the process `name` is at the location `value`
    deadlock,
    call,
    negation,
    binary,
    same,       ///< `==` on arrays and structs
    clock_test, ///< a clock, perhaps a clock to subtract, and the bound
    choice,
    quantifier, ///< joins its operand with `op` for each digit `name`
    assignment, ///< compound if it has an `op`
    prefix,     ///< ++ or --, by `op`
    postfix,
  };

  form kind = form::number;
  int value = 0;
  std::string name{};
  const operation* op = nullptr;
  std::vector<expression> operands{};
};

expression number(int value);
expression truth(bool value);
expression named(const std::string& name);
expression element(expression array, expression index);
expression field_of(expression record, const field& part);
expression negation(expression operand);
/// Operands come in braces, so that those drawn at random are drawn from left to right by every compiler.
expression operate(expression::form kind, std::string_view spelling, std::vector<expression> operands);
expression binary(std::string_view spelling, std::vector<expression> operands);
expression assignment(std::vector<expression> operands);

/// A variable, a constant or a parameter.
struct variable {
  type of = type::digit;
  std::string name{};
  bool constant = false;
  bool reference = false;
  std::optional<expression> initial{};
  /// It changes no verdict, so the interpreter keeps such a variable like any other.
  bool meta = false;
};

struct statement {
  enum class form : std::uint8_t {
    evaluate,
    block,
    branch,     ///< if, and perhaps else
    each_digit, ///< for (name : digit)
    for_loop,   ///< the expressions are the start, the condition and the step
    while_loop,
    do_loop,
    result,
  };

  form kind = form::block;
  std::string name{};
  std::vector<variable> locals{};
  std::vector<expression> expressions{};
  std::vector<statement> body{};
};

struct function {
  type result = type::none;
  std::string name{};
  std::vector<variable> parameters{};
  statement body{};
};

using declaration = std::variant<variable, function>;

/// Of the channels, `c` is an array of binary ones, `u` is urgent and `b` is a broadcast.
struct synchronisation {
  char channel = 'c';
  bool sends = false;
  std::optional<expression> index{};
};

struct edge {
  int source = 0;
  int target = 0;
  std::vector<std::string> selects{};
  expression guard{};
  std::optional<synchronisation> sync{};
  std::vector<expression> updates{};
  /// If there are any, the edge leads to a branchpoint. Each has a target, updates and perhaps the
  /// synchronisation, which the edge itself then lacks.
  std::vector<edge> branches{};
};

struct location {
  std::optional<expression> invariant{};
  bool urgent = false;
  bool committed = false;
};

/// A template. It starts in its first location.
struct automaton {
  std::string name{};
  std::vector<variable> parameters{};
  std::vector<declaration> declarations{};
  std::array<location, location_names.size()> locations{};
  std::vector<edge> edges{};
};

struct process {
  std::string name{};
  std::size_t automaton = 0;
  std::vector<expression> arguments{};
};

struct network {
  std::vector<declaration> declarations{};
  std::vector<automaton> automata{};
  std::vector<process> processes{};
  /// Empty, or "b", "c" and "default" from the lowest to the highest.
  std::vector<std::string> channel_priorities{};
  /// Each process has a higher priority than the one before it.
  bool process_priorities = false;
  /// The never claim matches a run that meets `never_from` and, after that transition, never `never_again`.
  expression never_from{};
  expression never_again{};
};

/// A query or a claim.
struct question {
  enum class form : std::uint8_t {
    reachable,
    always,
    possibly_always,
    eventually,
    leads_to,
    progress_claim,
    accept_claim,
    never_claim,
  };

  form kind = form::reachable;
  expression premise{};
  expression predicate{};
  bool fair = false;
};

} // namespace tdmacheck::test::plain
