#include "support/output.hpp"

#include "support/files.hpp"
#include "support/input_error.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace tdmacheck {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666; // Less the umask.

void write_all(int descriptor, std::string_view text, const destination& to) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) { // An inherited pipe may be set not to block.
      pollfd room{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      to.fail();
    }
  }
}

file_handle checked(int descriptor, const destination& to) {
  if (descriptor < 0)
    to.fail();
  return file_handle(descriptor);
}

file_handle open_stream(const destination& to) {
  if (to.descriptor)
    return checked(fcntl(*to.descriptor, F_DUPFD_CLOEXEC, 0), to);
  return checked(open(to.name.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC), to);
}

std::optional<standard_output_write> mark_if_standard_output(const destination& to) {
  if (to.descriptor != STDOUT_FILENO)
    return std::nullopt;
  return std::optional<standard_output_write>(std::in_place);
}

file_handle open_scratch_file(const destination& to) {
  std::string name = fs::temp_directory_path() / "tdmacheck-XXXXXX";
  file_handle scratch = checked(mkostemp(name.data(), O_CLOEXEC), to);
  unlink(name.c_str());
  return scratch;
}

} // namespace

file_handle::~file_handle() {
  if (descriptor_ >= 0)
    close(descriptor_);
}

output::output(destination to, sharing shared) : to_(std::move(to)), shared_(shared) {
  if (is_stream()) {
    written_ = open_scratch_file(to_);
    return;
  }
  if (fs::exists(to_.name))
    open_old(0);
  open_draft_beside();
  if (!written_ && (!old_ || errno == ENOSPC || errno == EDQUOT))
    to_.fail();
  if (!written_) { // The file may be written, but its folder not.
    written_ = open_scratch_file(to_);
    in_place_ = true;
    return;
  }
  in_place_ = old_ && !draft_can_pass_for_old();
  lock(written_);
}

output::~output() {
  if (!draft_name_.empty())
    unlink(draft_name_.c_str());
}

void output::lock(const file_handle& file) const {
  if (shared_ == sharing::exclusive && flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw input_error("{}: another sweep is writing this file", to_.name.string());
}

void output::open_old(int flags) {
  old_ = checked(open(to_.name.c_str(), flags | O_WRONLY | O_CLOEXEC, new_file_mode), to_);
  lock(old_);
}

/// Not after the file's own name, which may be as long as a name can be.
void output::name_draft() {
  std::random_device entropy;
  draft_name_ = to_.file.parent_path() / fmt::format("tdmacheck-{:08x}{:08x}.draft", entropy(), entropy());
  removed_at_a_limit_.emplace(draft_name_);
}

void output::open_draft_beside() {
  int draft = open(to_.file.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, new_file_mode);
  if (draft < 0 && errno == EOPNOTSUPP) { // As on NFS, where a cluster's results go.
    name_draft();
    draft = open(draft_name_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, new_file_mode);
  }
  written_ = file_handle(draft);
}

/// Gives the draft the old file's owner and mode. A new file cannot have its hard links.
bool output::draft_can_pass_for_old() const {
  struct stat old {};
  return fstat(old_.get(), &old) == 0 && old.st_nlink == 1 &&
         fchown(written_.get(), old.st_uid, old.st_gid) == 0 &&
         fchmod(written_.get(), old.st_mode & ACCESSPERMS) == 0;
}

void output::append(std::string_view text) { write_all(written_.get(), text, to_); }

void output::rewrite_start(std::string_view text) {
  if (fsync(written_.get()) != 0 || pwrite(written_.get(), text.data(), text.size(), 0) != std::ssize(text))
    to_.fail();
}

void output::copy_draft_to(int descriptor) const {
  std::array<char, 65536> block{};
  off_t copied = 0;
  while (const ssize_t count = pread(written_.get(), block.data(), block.size(), copied)) {
    if (count < 0)
      to_.fail();
    write_all(descriptor, {block.data(), static_cast<std::size_t>(count)}, to_);
    copied += count;
  }
}

void output::copy_draft_over_old() {
  const auto until_whole = hold_off_exit();
  const off_t size = lseek(written_.get(), 0, SEEK_END);
  // With the room taken first, a full disk leaves the old content.
  if (size > 0 && fallocate(old_.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP)
    to_.fail();
  copy_draft_to(old_.get());
  if (ftruncate(old_.get(), size) != 0)
    to_.fail();
  written_ = std::move(old_);
}

void output::rename_draft() {
  if (fsync(written_.get()) != 0)
    to_.fail();
  if (!old_ && shared_ == sharing::exclusive) // Another process may have made the file meanwhile.
    open_old(O_CREAT);
  if (draft_name_.empty()) {
    name_draft();
    const std::string nameless = fmt::format("/proc/self/fd/{}", written_.get());
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_name_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      to_.fail();
  }
  if (std::rename(draft_name_.c_str(), to_.file.c_str()) == 0)
    draft_name_.clear();
  else if (errno == EBUSY && old_) // The file is a mount point, as one that is passed into a container is.
    copy_draft_over_old();
  else
    to_.fail();
}

void output::publish() {
  if (published_ || is_stream())
    return;
  if (in_place_)
    copy_draft_over_old();
  else
    rename_draft();
  published_ = true;
}

void output::finish() {
  if (is_stream()) {
    const auto paced_by_reader = mark_if_standard_output(to_);
    copy_draft_to(open_stream(to_).get());
    return;
  }
  publish();
  if (fsync(written_.get()) != 0)
    to_.fail();
}

void write_text(const fs::path& file, std::string_view text) {
  const destination to(file);
  if (to.is_stream) {
    const auto paced_by_reader = mark_if_standard_output(to);
    write_all(open_stream(to).get(), text, to);
    return;
  }
  output out(to);
  out.append(text);
  out.finish();
}

} // namespace tdmacheck
