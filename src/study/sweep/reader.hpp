#pragma once

#include "study/sweep/records.hpp"
#include "study/sweep/results_file.hpp"

namespace tdmacheck::sweep {

/// Reads a results file row by row, in constant memory, also after a spreadsheet has saved it.
class reader {
public:
  /// Refuses a file of any other protocol than the `known` ones, which must outlive it.
  reader(protocol::definitions known, std::filesystem::path file);
  reader(const protocol::definition& swept, std::filesystem::path file)
      : reader(std::array{&swept}, std::move(file)) {}

  [[nodiscard]] const file_header& header() const { return header_; }
  /// A last line that was cut off counts as absent.
  std::optional<row> next();
  [[nodiscard]] std::string where() const { return records_.where(); }
  /// Refuses if the file has columns of the user's own, which writing it anew would lose.
  void check_replaceable() const;

private:
  /// False if the record is no header with this separator.
  bool take_header(char separator, protocol::definitions known);
  void read_mark(const std::string& cell, protocol::definitions known);
  void read_extra_column(const std::string& written);
  void find_columns(const std::vector<std::string>& names, std::size_t mark);
  void find_claims(const std::vector<std::string>& names, std::size_t mark);
  [[nodiscard]] std::vector<std::string> own_cells() const;

  records records_;
  char separator_ = ',';
  /// Where each of a sweep's columns is in this file, and what it is called there.
  std::vector<std::size_t> places_;
  std::vector<std::string> names_;
  /// The same for the user's own columns.
  std::vector<std::size_t> added_places_;
  std::vector<std::string> added_names_;
  /// Whether the header ends as a sweep writes it, so that a whole row ends in a separator.
  bool mark_is_last_ = true;
  file_header header_;
};

} // namespace tdmacheck::sweep
