#pragma once

#include "common/random.hpp"
#include "differential/oracle/plain_tree.hpp"

namespace tdmacheck::test::plain {

/// What the code that is being drawn may write to.
enum class effects : std::uint8_t { none, own_locals, any };

/// What the generator knows of a name.
struct symbol {
  std::string name{};
  /// Of a function, the result.
  type of = type::none;
  bool writable = false;
  /// It ends with the call of the function that is being drawn.
  bool local = false;
  /// Only a function has them.
  std::optional<std::vector<variable>> parameters{};
  bool has_effects = false;
};

/// Draws well-typed expressions over the names in scope. None can fail at run time: each digit stays in its
/// range by the way that it is built. An expression of depth 0 is a literal or a place with literal indices.
class random_expressions {
public:
  explicit random_expressions(std::uint64_t seed) : draw(seed) {}

  template <class Item>
  Item pick(std::initializer_list<Item> any) {
    return any.begin()[draw.between(0, std::ssize(any) - 1)];
  }
  expression literal(type of);
  expression value(type of, int depth);
  expression pure(type of, int depth);
  /// An assignment or a call, or just a value if nothing may be written.
  expression effect(int depth);
  enum class use : std::uint8_t { read, refer, write };
  /// A variable, or a part of one.
  std::optional<expression> place(type of, use need, int depth);
  /// As often as not it hides one. It differs from those of `symbols[first_of_scope]` and later.
  std::string new_name(std::size_t first_of_scope);

  /// No name hides this record, so there is always a place to refer to.
  static constexpr const char* anchor = "s";

  test::random draw;
  /// The innermost comes last.
  std::vector<symbol> symbols{};
  effects allowed = effects::none;

private:
  [[nodiscard]] std::vector<symbol> visible() const;
  symbol choose(const std::vector<symbol>& candidates);
  expression digit(int depth);
  expression flag(int depth);
  expression real(int depth);
  expression quantifier(std::string_view joint, type of, int depth);
  std::optional<expression> call(type result, int depth);
  expression call_to(const symbol& called, int depth);
  std::optional<expression> change(type of, int depth);
  expression change_digit(const expression& target, int depth);
};

} // namespace tdmacheck::test::plain
