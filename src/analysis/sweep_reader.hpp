#pragma once

#include "analysis/sweep_file.hpp"

#include <fstream>

namespace tdmacheck::analysis {

/// Reads a results file row by row, in constant memory, also after a spreadsheet has saved it.
class sweep_reader {
public:
  explicit sweep_reader(std::filesystem::path file);

  [[nodiscard]] const sweep_header& header() const { return header_; }
  /// A last line that was cut off counts as absent.
  std::optional<sweep_row> next();
  [[nodiscard]] std::string where() const;
  /// Refuses if the file has columns of the user's own, which writing it anew would lose.
  void check_replaceable() const;

private:
  bool read_record();
  bool take_header(char separator);
  void find_columns(std::vector<std::string> names, std::size_t mark);
  [[nodiscard]] sweep_row parse_row() const;

  std::filesystem::path file_;
  std::ifstream in_;
  std::size_t line_ = 0;
  std::string record_;
  /// The file ends within the record's last line.
  bool unterminated_ = false;
  char separator_ = ',';
  /// Where each of a sweep's columns is in this file, and what it is called there.
  std::vector<std::size_t> places_;
  std::vector<std::string> names_;
  std::vector<std::size_t> added_places_;
  std::vector<std::string> added_names_;
  /// Whether the header ends as a sweep writes it, so that a whole row ends in a separator.
  bool mark_is_last_ = true;
  sweep_header header_;
};

} // namespace tdmacheck::analysis
