#pragma once

#include "language/source.hpp"

#include <array>
#include <optional>
#include <vector>

/// A model as it was written: templates not instantiated, names not resolved.
namespace tdmacheck::language::syntax {

/// The deepest tree that a reader may build, since everything after it recurses.
inline constexpr std::uint32_t max_depth = 1000;

// clang-format off
enum class op : std::uint8_t {
  literal, real, text, foreign, name, type, list, index, member, call, deadlock, rate,
  negate, logical_not, bit_not,
  add, subtract, multiply, divide, remainder, power, shift_left, shift_right, minimum, maximum,
  bit_and, bit_or, bit_xor,
  less, less_equal, equal, not_equal, greater_equal, greater,
  logical_and, logical_or, logical_xor, imply, conditional,
  assign, modify, modify_after, comma,
  forall, exists, sum,
  field_value,
};
// clang-format on

struct variable;

struct expression {
  op kind = op::literal;
  position where{};
  std::vector<expression> operands{};
  /// A name, a member's, or that of the field in `{ name: value }`.
  std::string name{};
  /// An integer, or the bits of a double.
  std::int64_t value = 0;
  /// The arithmetic of `+=` and `++`.
  op modifier = op::add;
  /// What a quantifier binds; for a type, a nameless variable of it.
  std::vector<variable> bound;
  std::uint32_t depth = 1;
  bool parenthesised = false;
  /// Written as `not`, `and`, `or` or `imply`, whose precedence differs between UPPAAL versions.
  bool spelled_out = false;
};

struct type {
  enum class base : std::uint8_t {
    integer,
    boolean,
    clock,
    channel,
    scalar,
    record,
    named,
    nothing,
    real,
    hybrid
  };
  base kind = base::integer;
  position where{};
  /// The two ends of an integer range, or a scalar set's size.
  std::vector<expression> range{};
  std::string name{};
  std::vector<variable> fields;
  bool constant = false;
  bool urgent = false;
  bool broadcast = false;
  bool meta = false;
};

struct variable {
  type of{};
  std::string name{};
  position where{};
  std::vector<expression> dimensions{};
  std::optional<expression> initialiser{};
  bool reference = false;
  position initialiser_text{};
};

struct statement {
  // clang-format off
  enum class form : std::uint8_t {
    block, evaluate, declare, define_type, branch, while_loop, do_loop, for_loop, for_each, leave
  };
  // clang-format on
  form kind = form::block;
  position where{};
  /// A for loop has its start, condition and step here.
  std::vector<expression> expressions{};
  std::vector<statement> body{};
  std::vector<variable> variables{};
  std::uint32_t depth = 1;
};

struct identifier {
  std::string name{};
  position where{};
};

struct location {
  std::string name{};
  position where{};
  std::optional<expression> invariant{};
  bool initial = false;
  bool urgent = false;
  bool committed = false;
  std::vector<std::string> labels{};
  /// No place to stay: an edge into it goes on at once along any edge out of it.
  bool branchpoint = false;
  position invariant_text{};
};

struct synchronisation {
  expression channel{};
  bool sends = false;
};

struct edge {
  identifier source{};
  identifier target{};
  std::vector<variable> selects{};
  std::optional<expression> guard{};
  std::optional<synchronisation> sync{};
  std::optional<statement> update{};
  /// TChecker's label, by which a synchronisation vector names the edge.
  std::string event{};
  /// How the selects, guard, synchronisation and update were written, each with its keyword.
  std::array<position, 4> label_texts{};
};

struct declaration {
  enum class form : std::uint8_t { variable, type, function, process, instance, priorities };
  form kind = form::variable;
  /// The name declared, with the type of a variable or of a function's result.
  variable subject{};
  std::vector<variable> parameters{};
  statement body{};
  /// An instance's call of its template, or channels in lists of rising priority.
  std::vector<expression> expressions{};
  std::vector<declaration> locals{};
  std::vector<location> locations{};
  std::vector<edge> edges{};
  /// How a process or instance was written: all of it, its parameters and its declarations.
  position text{};
  position parameter_text{};
  position local_text{};
};

/// `process@event` in a synchronisation vector. A weak one takes part only if it can.
struct vector_part {
  identifier process{};
  std::string event{};
  bool weak = false;
};

struct document {
  std::vector<declaration> declarations{};
  /// The system line, in groups of rising priority.
  std::vector<std::vector<identifier>> system{};
  position start{};
  position system_text{};
  std::vector<std::vector<vector_part>> vectors{};
  std::vector<std::string> warnings{};
  /// Such as `const N 4;`, or a comma for `&&`.
  bool has_version_3_form = false;
};

struct query {
  enum class form : std::uint8_t { always, reachable, inevitable, possibly_always, leads_to, sup, inf };
  form kind = form::always;
  /// The condition, then the right side of `-->` or the values of `sup` and `inf`.
  std::vector<expression> operands{};
  std::vector<std::string> warnings{};
};

/// A node over `operands`, refused if it nests too deeply.
expression make(op kind, position where, std::vector<expression> operands = {});
statement make(statement::form kind, position where, std::vector<expression> expressions,
               std::vector<statement> body = {});

/// Moves its arguments into a vector, which a braced list would copy.
template <class Item, class... Items>
std::vector<Item> list(Item first, Items... others) {
  std::vector<Item> items;
  items.push_back(std::move(first));
  (items.push_back(std::move(others)), ...);
  return items;
}

} // namespace tdmacheck::language::syntax
