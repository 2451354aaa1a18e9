#pragma once

#include "language/mathematics.hpp"
#include "language/source.hpp"
#include "language/syntax.hpp"

#include <cassert>
#include <set>
#include <vector>

namespace tdmacheck::model {

namespace syntax = language::syntax;
using language::position;

using term_id = std::uint32_t;
using cell_id = std::uint32_t;

struct interval {
  std::int64_t low = 0;
  std::int64_t high = 0;

  [[nodiscard]] bool contains(std::int64_t value) const { return low <= value && value <= high; }
  friend bool operator==(interval, interval) = default;
};

/// Also the range of a double, which is held as its bits.
inline constexpr interval anything{INT64_MIN, INT64_MAX};
/// What a double can be converted to.
inline constexpr interval integers_of_doubles{INT32_MIN, INT32_MAX};

/// The least interval that holds both.
interval hull(interval a, interval b);
/// Holds every result of the operation on values of `a` and `b`.
interval combine(syntax::op arithmetic, interval a, interval b);

struct data_type;
using type_ref = std::shared_ptr<const data_type>;

struct data_type {
  enum class form : std::uint8_t { integer, clock, channel, array, record, nothing };
  struct field {
    std::string name;
    type_ref type;
    std::size_t offset;
  };

  form kind = form::integer;
  /// An integer's values, or an array's indices.
  interval range{};
  bool urgent = false;
  bool broadcast = false;
  type_ref element{};
  std::vector<field> fields{};
  /// How many cells, clocks or channels it takes.
  std::size_t size = 1;
  /// An integer that was declared `bool`. That matters only where its value is shown.
  bool is_boolean = false;
  /// An integer that stands for a double; see model/doubles.hpp.
  bool is_real = false;

  [[nodiscard]] const data_type& leaf() const { return kind == form::array ? element->leaf() : *this; }
  /// The indices and fields that lead to `offset`, as in "[2].head".
  [[nodiscard]] std::string path_to(std::size_t offset) const;
};

/// One integer of memory. Functions cannot recurse, so their variables have fixed cells too.
struct cell {
  enum class role : std::uint8_t { state, constant, local };
  interval range;
  role kind;
  /// A double that the search does not follow. It stays unknown, whatever is stored in it.
  bool is_left_out = false;
};

/// A run of cells or channels under one name.
struct object {
  std::string name;
  type_ref type;
  std::uint32_t first;
};

/// The name of one element of `objects`, which are in order of address.
std::string name_at(const std::vector<object>& objects, std::uint32_t address);

enum class opcode : std::uint8_t {
  constant,     ///< range.low
  load,         ///< cell a
  cell_within,  ///< cell a lies in range
  cell_outside, ///< cell a does not
  load_at,      ///< the cell at address a
  index,        ///< a, which must lie in range
  binary,       ///< a `arithmetic` b
  both,         ///< a && b
  either,       ///< a || b
  choose,       ///< a ? b : c
  store,        ///< the cell at address a := b
  modify,       ///< the cell at address a `arithmetic`= b, in the way that c says
  copy,         ///< c cells from address b to address a
  clear,        ///< c cells from address a become 0
  same,         ///< c cells at addresses a and b are equal
  reset,        ///< clock a := clock c + b
  sequence,     ///< a, then b
  loop,         ///< while (a) b
  invoke,       ///< runs the function body a, then yields b
  leave,        ///< a, then returns from the function
  require,      ///< assert(a)
  to_real,      ///< the integer a as a double
  real,         ///< `function` of the doubles a, b and c
  attempt,      ///< a, which has no effects; or an unknown double, if a has to decide on one
  no_result,    ///< the end of a function that had to return a value
};

/// The bits of `c` in opcode::modify.
inline constexpr std::uint32_t modify_yields_old = 1;
inline constexpr std::uint32_t modify_stores_truth = 2;
inline constexpr std::uint32_t modify_by_function = 4;

/// A node of a typed expression or statement. Unless its opcode says otherwise, a, b and c are terms.
struct term {
  opcode code = opcode::constant;
  syntax::op arithmetic = syntax::op::add;
  language::math_id function = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  interval range{};
  std::uint32_t place = 0;
  /// False only if no state makes its evaluation a run-time error.
  bool may_fault = false;
};

/// The discrete half of a model: its memory and the code that reads and writes it.
struct program {
  static constexpr term_id zero = 0;
  static constexpr term_id one = 1;

  std::vector<term> terms{{}, {.range = {1, 1}}};
  std::vector<position> places{1};
  std::vector<cell> cells;
  std::vector<object> variables;
  /// Where each unknown double comes from, in words.
  std::vector<std::string> unknowns;

  [[nodiscard]] std::optional<std::int64_t> constant(term_id id) const {
    return terms[id].code == opcode::constant ? std::optional(terms[id].range.low) : std::nullopt;
  }
  /// Holds every value that the term can take, and maybe more.
  [[nodiscard]] interval range_of(term_id id) const;
  /// Whether the term's own operation may be a run-time error, its operands aside.
  [[nodiscard]] bool is_partial(const term& t) const;
};

} // namespace tdmacheck::model
