#include "language/tchecker/code.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace tdmacheck::language::detail {
namespace {

using syntax::expression;
using syntax::op;
using syntax::statement;
using operators = std::initializer_list<std::pair<std::string_view, op>>;

bool is_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.' ||
         letter == '$';
}

class code_reader {
public:
  code_reader(const position& text, const tchecker_variables& known)
      : known_(known), token_{text.file, text.offset}, end_(text.offset + text.length) {
    advance();
  }

  void expect(std::string_view wanted) {
    if (accept(wanted))
      return;
    if (wanted.empty())
      token_.refuse("expected the end of the attribute");
    token_.refuse("expected '{}'", wanted);
  }

  expression formula() {
    expression all = atom();
    for (position where = token_; accept("&&"); where = token_)
      all = syntax::make(op::logical_and, where, syntax::list(std::move(all), atom()));
    return all;
  }

  statement statements() {
    const nesting level(*this);
    const position where = token_;
    std::vector<statement> body = syntax::list(simple());
    while (accept(";") && !word().empty() && word() != "end" && word() != "else")
      body.push_back(simple());
    return syntax::make(statement::form::block, where, {}, std::move(body));
  }

private:
  struct nesting {
    explicit nesting(code_reader& reader) : depth(++reader.depth_) {
      if (constexpr int most = 200; depth > most)
        reader.token_.refuse("this nests deeper than the limit of {} levels", most);
    }
    nesting(const nesting&) = delete;
    ~nesting() { --depth; }
    int& depth;
  };

  [[nodiscard]] std::string_view word() const {
    return std::string_view(token_.file->text).substr(token_.offset, token_.length);
  }

  void advance() {
    const std::string_view text = std::string_view(token_.file->text).substr(0, end_);
    const std::size_t begin =
        std::min(text.find_first_not_of(" \t\n", token_.offset + token_.length), text.size());
    const std::string_view rest = text.substr(begin);
    auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word) - rest.begin());
    if (std::ranges::count(std::array{"&&", "==", "!=", "<=", ">="}, rest.substr(0, 2)) != 0)
      length = 2;
    else if (length == 0 && !rest.empty())
      length = 1;
    token_.offset = static_cast<std::uint32_t>(begin);
    token_.length = static_cast<std::uint32_t>(length);
  }

  bool accept(std::string_view wanted) {
    if (word() != wanted)
      return false;
    advance();
    return true;
  }

  std::optional<op> accept(operators any) {
    for (const auto& [text, meaning] : any)
      if (accept(text))
        return meaning;
    return std::nullopt;
  }

  /// Unlike in C, `!` takes a whole comparison, and `a < b < c` is two of them.
  expression atom() {
    const nesting level(*this);
    const position where = token_;
    if (accept("!"))
      return syntax::make(op::logical_not, where, syntax::list(atom()));
    expression left = sum();
    std::optional<expression> chain;
    while (const std::optional<op> relation = accept({{"==", op::equal},
                                                      {"!=", op::not_equal},
                                                      {"<=", op::less_equal},
                                                      {">=", op::greater_equal},
                                                      {"<", op::less},
                                                      {">", op::greater}})) {
      expression right = sum();
      expression next = syntax::make(*relation, where, syntax::list(std::exchange(left, right), right));
      if (chain)
        next = syntax::make(op::logical_and, where, syntax::list(std::move(*chain), std::move(next)));
      chain = std::move(next);
    }
    if (chain)
      return std::move(*chain);
    return left;
  }

  expression from_the_left(operators any, expression (code_reader::*operand)()) {
    expression result = (this->*operand)();
    for (position where = token_; const std::optional<op> kind = accept(any); where = token_)
      result = syntax::make(*kind, where, syntax::list(std::move(result), (this->*operand)()));
    return result;
  }
  expression sum() { return from_the_left({{"+", op::add}, {"-", op::subtract}}, &code_reader::product); }
  expression product() {
    return from_the_left({{"*", op::multiply}, {"/", op::divide}, {"%", op::remainder}}, &code_reader::term);
  }

  /// What follows `(if`.
  expression conditional(const position& where) {
    std::vector<expression> parts = syntax::list(formula());
    expect("then");
    parts.push_back(sum());
    expect("else");
    parts.push_back(sum());
    expect(")");
    return syntax::make(op::conditional, where, std::move(parts));
  }

  expression term() {
    const nesting level(*this);
    const position where = token_;
    if (accept("-"))
      return syntax::make(op::negate, where, syntax::list(term()));
    if (accept("(")) {
      if (accept("if"))
        return conditional(where);
      expression inside = formula();
      expect(")");
      return inside;
    }
    if (const std::optional<std::int64_t> value = parse_integer(word())) {
      advance();
      return {.where = where, .value = *value};
    }
    return variable();
  }

  std::string name() {
    std::string text(word());
    if (text.empty() || !is_word(text[0]) || std::isdigit(static_cast<unsigned char>(text[0])) != 0)
      token_.refuse("expected a name, or a number that fits in 64 bits");
    advance();
    return text;
  }

  expression variable() {
    expression named{.kind = op::name, .where = token_, .name = name()};
    const auto global = known_.find(named.name);
    if (global != known_.end())
      named.name = global->second.name;
    if (!accept("["))
      return named;
    expression index = sum();
    expect("]");
    if (global != known_.end() && !global->second.is_array && index.kind == op::literal && index.value == 0)
      return named;
    const position where = named.where;
    return syntax::make(op::index, where, syntax::list(std::move(named), std::move(index)));
  }

  statement local() {
    syntax::variable declared{.where = token_};
    declared.of.range.push_back({.value = INT32_MIN});
    declared.of.range.push_back({.value = INT32_MAX});
    declared.name = name();
    if (known_.contains(declared.name))
      declared.where.refuse("'{}' is declared twice", declared.name);
    if (accept("=")) {
      declared.initialiser = sum();
    } else if (accept("[")) {
      declared.dimensions.push_back(sum());
      expect("]");
    }
    return {.kind = statement::form::declare, .variables = {declared}};
  }

  statement while_loop(const position& where) {
    std::vector<expression> test = syntax::list(formula());
    expect("do");
    std::vector<statement> body = syntax::list(statements());
    expect("end");
    return syntax::make(statement::form::while_loop, where, std::move(test), std::move(body));
  }

  statement branch(const position& where) {
    std::vector<expression> test = syntax::list(formula());
    expect("then");
    std::vector<statement> arms = syntax::list(statements());
    if (accept("else"))
      arms.push_back(statements());
    expect("end");
    return syntax::make(statement::form::branch, where, std::move(test), std::move(arms));
  }

  statement simple() {
    const position where = token_;
    if (accept("nop"))
      return {};
    if (accept("local"))
      return local();
    if (accept("while"))
      return while_loop(where);
    if (accept("if"))
      return branch(where);
    expression target = variable();
    expect("=");
    return syntax::make(
        statement::form::evaluate, where,
        syntax::list(syntax::make(op::assign, where, syntax::list(std::move(target), sum()))));
  }

  const tchecker_variables& known_;
  position token_;
  std::size_t end_;
  int depth_ = 0;
};

} // namespace

expression read_tchecker_condition(const position& text, const tchecker_variables& known) {
  code_reader reader(text, known);
  expression result = reader.formula();
  reader.expect("");
  return result;
}

statement read_tchecker_statements(const position& text, const tchecker_variables& known) {
  code_reader reader(text, known);
  statement result = reader.statements();
  reader.expect("");
  return result;
}

} // namespace tdmacheck::language::detail
