#pragma once

#include "support/input_error.hpp"

#include <cstdint>
#include <memory>
#include <string>

namespace tdmacheck::language {

/// A file, or a piece of one that begins at the given line and column.
struct source {
  std::string name;
  std::string text;
  std::size_t first_line = 1;
  std::size_t first_column = 1;
};

struct position {
  std::shared_ptr<const source> file;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  [[nodiscard]] std::string text() const { return file ? file->text.substr(offset, length) : std::string(); }

  /// "file:line:column"
  [[nodiscard]] std::string label() const;
  /// The label and the message, then the source line with a mark under the position.
  [[nodiscard]] std::string describe(std::string_view message) const;

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    throw input_error("{}", describe(fmt::format(format, std::forward<Args>(args)...)));
  }
};

} // namespace tdmacheck::language
