#pragma once

#include "analysis/sweep_file.hpp"
#include "support/output.hpp"

namespace tdmacheck::analysis {

/// An output that begins with a sweep's header.
class sweep_writer : public output {
public:
  /// Refuses if another process is writing the file.
  sweep_writer(const std::filesystem::path& file, sweep_header header);

  /// Puts the count of rows in the header, and finishes.
  void complete(std::int64_t rows);

private:
  sweep_header header_;
};

} // namespace tdmacheck::analysis
