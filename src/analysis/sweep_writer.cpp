#include "analysis/sweep_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace tdmacheck::analysis {

namespace fs = std::filesystem;

sweep_writer::sweep_writer(const fs::path& file, sweep_header header)
    : file_(fs::weakly_canonical(file)), draft_(file_.string() + ".draft"), header_(std::move(header)) {
  if (fs::exists(file_) && !fs::is_regular_file(file_))
    throw input_error("{}: results need a regular file, so that the sweep can resume", file.string());
  old_ = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
  out_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  try {
    for (const int descriptor : {out_, old_})
      if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        published_ = descriptor == out_; // That draft is the other process's, and must stay.
        throw input_error("{}: another sweep is writing this file", file.string());
      }
    unfinished_.emplace(draft_);
    if (out_ < 0 || ftruncate(out_, 0) != 0)
      fail();
    if (struct stat old{}; old_ >= 0 && fstat(old_, &old) == 0)
      fchmod(out_, old.st_mode & 0777U);
    append(header_.line());
  } catch (...) {
    close_all();
    throw;
  }
}

sweep_writer::~sweep_writer() { close_all(); }

void sweep_writer::close_all() {
  if (!published_ && out_ >= 0)
    unlink(draft_.c_str());
  for (const int descriptor : {out_, old_})
    if (descriptor >= 0)
      close(descriptor);
}

void sweep_writer::fail() const {
  throw input_error("{}: cannot write the file: {}", file_.string(), std::strerror(errno));
}

void sweep_writer::append(std::string_view lines) {
  while (!lines.empty()) {
    const ssize_t written = write(out_, lines.data(), lines.size());
    if (written < 0)
      fail();
    lines.remove_prefix(static_cast<std::size_t>(written));
  }
}

void sweep_writer::publish() {
  if (!published_ && (fsync(out_) != 0 || std::rename(draft_.c_str(), file_.c_str()) != 0))
    fail();
  published_ = true;
  unfinished_.reset();
}

void sweep_writer::complete(std::int64_t rows) {
  header_.rows = rows;
  const std::string line = header_.line();
  if (fsync(out_) != 0 || pwrite(out_, line.data(), line.size(), 0) != std::ssize(line))
    fail();
  publish();
}

} // namespace tdmacheck::analysis
