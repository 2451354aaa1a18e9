#pragma once

#include "support/input_error.hpp"

#include <string>
#include <string_view>

namespace tdmacheck::network {

/// The tokens of a DOT file, with one of look-ahead.
class dot_tokens {
public:
  dot_tokens(std::string_view text, std::string_view file);

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] bool at_end() const { return kind_ == kind::end; }
  /// Whether this mark or keyword is next.
  [[nodiscard]] bool at(std::string_view mark) const { return kind_ == kind::mark && token_ == mark; }
  [[nodiscard]] bool at_id() const { return kind_ == kind::bare || kind_ == kind::quoted; }

  bool accept(std::string_view mark);
  void expect(std::string_view mark);
  /// An ID without its quotation marks or angle brackets.
  std::string id();
  /// An ID that Graphviz also reads as one.
  std::string name();

  [[noreturn]] void refuse(std::string_view cause) const;

private:
  enum class kind : std::uint8_t { mark, bare, quoted, end };

  [[noreturn]] void unexpected(std::string_view wanted) const;
  void advance();
  void skip_blank();
  void read_quoted();
  void read_html();
  void read_word();
  std::string_view take(std::size_t length);

  std::string_view rest_;
  std::string_view file_;
  std::size_t line_ = 1;
  kind kind_ = kind::end;
  std::string token_;
};

} // namespace tdmacheck::network
