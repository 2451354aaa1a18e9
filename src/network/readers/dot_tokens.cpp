#include "network/readers/dot_tokens.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace tdmacheck::network {
namespace {

constexpr std::size_t none = std::string_view::npos;

bool is_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte > 127 || std::isalnum(byte) != 0 || letter == '_' || letter == '.';
}

/// Graphviz reads room-1, 1a and 10.0.0.1 as several names each, which nobody means.
bool falls_apart(std::string_view word) {
  if (word.find_first_of("0123456789.-") != 0)
    return word.find_first_of("+-.") != none;
  return word.find_first_not_of("0123456789.", 1) != none || std::ranges::count(word, '.') > 1;
}

} // namespace

dot_tokens::dot_tokens(std::string_view text, std::string_view file) : rest_(text), file_(file) { advance(); }

void dot_tokens::refuse(std::string_view cause) const {
  throw input_error("{}:{}: this is not valid DOT: {}", file_, line_, cause);
}

void dot_tokens::unexpected(std::string_view wanted) const {
  refuse(at_end() ? fmt::format("expected {}, but the file ends", wanted)
                  : fmt::format("expected {}, not '{:.60}'", wanted, token_));
}

bool dot_tokens::accept(std::string_view mark) {
  if (!at(mark))
    return false;
  advance();
  return true;
}

void dot_tokens::expect(std::string_view mark) {
  if (!accept(mark))
    unexpected(fmt::format("'{}'", mark));
}

std::string dot_tokens::id() {
  std::string text;
  for (bool more = true; more;) {
    if (!at_id())
      unexpected("a name");
    text += token_;
    more = kind_ == kind::quoted;
    advance();
    more = more && accept("+");
  }
  return text;
}

std::string dot_tokens::name() {
  if (kind_ == kind::bare && falls_apart(token_))
    refuse(fmt::format("Graphviz reads {:.60} as several names; put it in quotation marks", token_));
  return id();
}

std::string_view dot_tokens::take(std::size_t length) {
  const std::string_view taken = rest_.substr(0, length);
  rest_.remove_prefix(taken.size());
  line_ += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
  return taken;
}

void dot_tokens::skip_blank() {
  for (std::size_t before = 0; before != rest_.size();) {
    before = rest_.size();
    take(rest_.find_first_not_of(" \t\n\f\x1A"));
    if (rest_.starts_with("\u00A0"))
      take(2);
    if (rest_.starts_with("//") || rest_.starts_with('#'))
      take(rest_.find('\n'));
    if (!rest_.starts_with("/*"))
      continue;
    const std::size_t end = rest_.find("*/", 2);
    if (end == none)
      refuse("this comment is never closed");
    take(end + 2);
  }
}

void dot_tokens::read_quoted() {
  for (std::size_t k = 1; k < rest_.size(); ++k) {
    const std::string_view pair = rest_.substr(k, 2);
    if (pair[0] == '"') {
      take(k + 1);
      return;
    }
    if (pair == "\\\"" || pair == "\\\\" || pair == "\\\n") {
      token_ += pair[1] == '"' ? "\"" : pair[1] == '\n' ? "" : pair;
      ++k;
    } else {
      token_ += pair[0];
    }
  }
  refuse("this quotation mark is never closed");
}

void dot_tokens::read_html() {
  std::size_t end = 1;
  for (std::size_t open = 1; open > 0; ++end) {
    if (end = rest_.find_first_of("<>", end); end == none)
      refuse("this '<' is never closed");
    open = rest_[end] == '<' ? open + 1 : open - 1;
  }
  token_ = take(end).substr(1, end - 2);
}

void dot_tokens::read_word() {
  const auto goes_on = [&](std::size_t k) {
    return k < rest_.size() && !rest_.substr(k).starts_with("\u00A0") &&
           (is_word(rest_[k]) || (rest_[k] == '-' && k + 1 < rest_.size() && is_word(rest_[k + 1])));
  };
  std::size_t end = 0;
  // igraph does not quote a number such as 1e+20.
  const auto is_exponent_sign = [&](std::size_t k) { return k > 1 && rest_.substr(k - 1).starts_with("e+"); };
  while (goes_on(end) || is_exponent_sign(end))
    ++end;
  token_ = take(std::max<std::size_t>(end, 1));
  const std::string lower = lower_case(token_);
  if (end == 0 ||
      std::ranges::count(std::array{"strict", "graph", "digraph", "subgraph", "node", "edge"}, lower) != 0)
    token_ = lower;
  else
    kind_ = kind::bare;
}

void dot_tokens::advance() {
  skip_blank();
  token_.clear();
  kind_ = rest_.empty() ? kind::end : rest_[0] == '"' || rest_[0] == '<' ? kind::quoted : kind::mark;
  if (rest_.starts_with('"'))
    read_quoted();
  else if (rest_.starts_with('<'))
    read_html();
  else if (rest_.starts_with("--") || rest_.starts_with("->"))
    token_ = take(2);
  else if (!rest_.empty())
    read_word();
}

} // namespace tdmacheck::network
