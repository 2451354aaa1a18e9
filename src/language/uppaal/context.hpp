#pragma once

#include "language/proof_syntax.hpp"

#include <string>
#include <vector>

/// What the UPPAAL lexer and grammar share, and the grammar's larger actions.
namespace tdmacheck::language::detail {

struct extent {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Which part of the language a text holds.
enum class part : std::uint8_t {
  model,
  declarations,
  parameters,
  condition,
  selects,
  sync,
  update,
  query,
  proof,
  globals
};

struct reading {
  static constexpr int max_brackets = 200;

  std::shared_ptr<const source> file;
  part expected;

  void* scanner = nullptr;
  extent token{};
  bool started = false;
  bool after_system = false;
  bool has_version_3_form = false;
  int open_brackets = 0;
  int open_parentheses = 0;

  syntax::document document{};
  std::vector<syntax::variable> variables{};
  syntax::expression expression{};
  syntax::synchronisation sync{};
  syntax::query query{};
  /// Where the parts of `sup{condition}: a, b` stand, each from end to end.
  std::optional<position> bound_condition{};
  std::vector<position> bound_quantities{};
  std::vector<syntax::proof_statement> proof{};
  std::optional<syntax::identifier> model_of_proof{};
  std::vector<std::string> warnings{};

  [[nodiscard]] position at(extent where) const { return {file, where.begin, where.end - where.begin}; }
  template <class... Args>
  [[noreturn]] void refuse_token(fmt::format_string<Args...> format, Args&&... args) const {
    at(token).refuse(format, std::forward<Args>(args)...);
  }
  /// Whether the token is followed by one name, and then by the end of a list of parameters in XML.
  [[nodiscard]] bool precedes_last_parameter() const;
  void check_unfinished(std::size_t symbols) const;
  syntax::expression unary(syntax::op kind, extent where, syntax::expression operand) const;
  syntax::expression binary(syntax::op kind, extent where, syntax::expression left, syntax::expression right);
  syntax::expression logical(syntax::op kind, bool spelled_out, extent where, syntax::expression left,
                             syntax::expression right);
  syntax::expression modify(syntax::op kind, syntax::op arithmetic, extent where, syntax::expression target,
                            syntax::expression by);
  /// Warns if UPPAAL versions group the operands of `e` differently.
  void check_precedence(const syntax::expression& e);
  [[nodiscard]] syntax::expression literal(std::int64_t value, extent where) const;
  [[nodiscard]] syntax::expression name(std::string text, extent where) const;
};

/// Runs the lexer and the grammar over `text.file`, and leaves the result in `text`.
void parse(reading& text);
reading parsed(source text, part expected);

/// Replaces each way through a branchpoint by one edge, as UPPAAL's symbolic engine takes it: in one step,
/// and whatever its weight.
void bypass_branchpoints(syntax::declaration& process);

std::vector<syntax::variable> typed(const syntax::type& of, std::vector<syntax::variable> declarators);
std::vector<syntax::declaration> declarations_of(syntax::declaration::form kind,
                                                 std::vector<syntax::variable> variables);
void mark(std::vector<syntax::location>& locations, const std::vector<syntax::identifier>& names,
          bool syntax::location::*flag);

template <class Item>
std::vector<Item> append(std::vector<Item> items, Item last) {
  items.push_back(std::move(last));
  return items;
}

template <class Item>
std::vector<Item> append(std::vector<Item> items, std::vector<Item> more) {
  items.insert(items.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  return items;
}

} // namespace tdmacheck::language::detail
