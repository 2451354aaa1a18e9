#pragma once

#include <filesystem>
#include <fstream>

namespace tdmacheck::sweep {

/// The records of a CSV file one by one, in constant memory. A record is a line, or several within quotes.
class records {
public:
  explicit records(std::filesystem::path file);

  /// Passes over those without content. False at the end.
  bool advance();
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Whether the file ends within the record's last line.
  [[nodiscard]] bool is_unterminated() const { return unterminated_; }
  [[nodiscard]] std::string file_name() const { return file_.string(); }
  /// "file:line".
  [[nodiscard]] std::string where() const;

private:
  void append_line();

  std::filesystem::path file_;
  std::ifstream in_;
  std::size_t line_ = 0;
  std::string text_;
  bool unterminated_ = false;
};

} // namespace tdmacheck::sweep
