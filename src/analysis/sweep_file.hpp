#pragma once

#include "analysis/sweep_row.hpp"

#include <fstream>

namespace tdmacheck::analysis {

/// What a results file is a part of. It stands in the header as the name of a last, empty column, so that the
/// file is plain CSV and still says all that resuming and merging need.
struct sweep_header {
  std::string grid;
  point_id points = 0;
  shard part{};
  std::vector<std::string> lemmas{};
  /// Set once the file is complete.
  std::optional<std::int64_t> rows{};

  [[nodiscard]] std::string line() const;
};

std::string line_of(const sweep_row& row);

/// Reads a results file row by row, in constant memory.
class sweep_reader {
public:
  explicit sweep_reader(std::filesystem::path file);

  [[nodiscard]] const sweep_header& header() const { return header_; }
  /// A last line that was cut off counts as absent.
  std::optional<sweep_row> next();
  [[nodiscard]] std::string where() const;

private:
  bool read_line();
  [[nodiscard]] std::optional<sweep_row> parse_row() const;

  std::filesystem::path file_;
  std::ifstream in_;
  std::size_t line_ = 0;
  char separator_ = ',';
  std::vector<std::string> cells_;
  sweep_header header_;
};

/// Writes to a draft beside the file, which takes the file's place on `publish` and can then still grow.
class sweep_writer {
public:
  /// Refuses if another process is writing the file.
  sweep_writer(const std::filesystem::path& file, sweep_header header);
  sweep_writer(const sweep_writer&) = delete;
  ~sweep_writer();

  void append(std::string_view lines);
  void publish();
  void complete(std::int64_t rows);

private:
  [[noreturn]] void fail() const;
  void close_all();

  std::filesystem::path file_;
  std::filesystem::path draft_;
  sweep_header header_;
  int out_ = -1;
  int old_ = -1;
  bool published_ = false;
};

} // namespace tdmacheck::analysis
