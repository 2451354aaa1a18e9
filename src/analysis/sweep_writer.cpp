#include "analysis/sweep_writer.hpp"

namespace tdmacheck::analysis {

sweep_writer::sweep_writer(const std::filesystem::path& file, sweep_header header)
    : output(destination(file), sharing::exclusive), header_(std::move(header)) {
  append(header_.line());
}

void sweep_writer::complete(std::int64_t rows) {
  header_.rows = rows;
  rewrite_start(header_.line());
  finish();
}

} // namespace tdmacheck::analysis
