#pragma once

#include "analysis/sweep_file.hpp"
#include "support/unfinished_output.hpp"

namespace tdmacheck::analysis {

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
  std::optional<unfinished_file> unfinished_;
  bool published_ = false;
};

} // namespace tdmacheck::analysis
