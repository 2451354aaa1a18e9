#include "support/destination.hpp"

#include "support/input_error.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>

namespace tdmacheck {
namespace {

namespace fs = std::filesystem;

/// The N of /proc/self/fd/N, to which /dev/stdout and /dev/fd/N are links.
std::optional<int> descriptor_named(const fs::path& file) {
  std::error_code ignored;
  if (!fs::equivalent(file.parent_path(), "/proc/self/fd", ignored) &&
      !fs::equivalent(file.parent_path(), "/proc/thread-self/fd", ignored))
    return std::nullopt;
  const std::optional<std::int64_t> number = parse_integer(file.filename().string());
  if (!number || *number < 0 || *number > INT_MAX)
    return std::nullopt;
  return static_cast<int>(*number);
}

bool is_open_for_writing(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

/// Standard output or standard error, if it writes to the file.
std::optional<int> standard_stream_to(const fs::path& file) {
  struct stat named {};
  if (stat(file.c_str(), &named) != 0)
    return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open {};
    if (is_open_for_writing(descriptor) && fstat(descriptor, &open) == 0 && open.st_dev == named.st_dev &&
        open.st_ino == named.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

} // namespace

fs::path follow_links(const fs::path& named) {
  constexpr int most_links = 40; // As in Linux.
  std::error_code ignored;
  fs::path file = fs::absolute(named, ignored);
  for (int followed = 0; followed <= most_links; ++followed) {
    if (const fs::path folder = fs::canonical(file.parent_path(), ignored); !folder.empty())
      file = folder / file.filename();
    if (descriptor_named(file) || !fs::is_symlink(file, ignored))
      return file;
    file = file.parent_path() / fs::read_symlink(file);
  }
  throw input_error("{}: {}", named.string(), std::strerror(ELOOP));
}

destination::destination(const fs::path& named)
    : name(named), file(follow_links(named)), descriptor(standard_stream_to(named)) {
  if (!descriptor)
    descriptor = descriptor_named(file);
  if (descriptor) {
    if (!is_open_for_writing(*descriptor))
      throw input_error("{}: descriptor {} is not open for writing", name.string(), *descriptor);
    is_stream = true;
    return;
  }
  std::error_code cause;
  const fs::file_status found = fs::status(name, cause);
  if (!fs::status_known(found))
    throw input_error("{}: cannot write the file: {}", name.string(), cause.message());
  if (fs::is_directory(found) || !fs::is_directory(file.parent_path(), cause))
    throw input_error("{}: expected a file in a folder that exists", name.string());
  if (!fs::exists(found)) {
    if (access(file.parent_path().c_str(), W_OK | X_OK) != 0)
      fail();
    return;
  }
  constexpr fs::perms any_write = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((found.permissions() & any_write) == fs::perms::none)
    throw input_error("{}: the file is read-only, and is left as it is", name.string());
  if (access(name.c_str(), W_OK) != 0)
    fail();
  is_stream = !fs::is_regular_file(found);
}

void destination::fail() const {
  throw input_error("{}: cannot write the file: {}", name.string(), std::strerror(errno));
}

} // namespace tdmacheck
