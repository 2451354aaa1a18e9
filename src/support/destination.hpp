#pragma once

#include <filesystem>
#include <optional>

namespace tdmacheck {

/// What a path that was named for output stands for.
struct destination {
  /// Refuses what cannot be written. A file that nobody may write is refused to root too.
  explicit destination(const std::filesystem::path& named);

  /// As the user wrote it.
  std::filesystem::path name;
  /// Absolute, with links followed.
  std::filesystem::path file;
  /// Set if the output goes through one that the program inherited, such as standard output.
  std::optional<int> descriptor;
  /// An inherited descriptor, a pipe or a device: it is only added to, never read or replaced.
  bool is_stream = false;

  /// Throws input_error, with errno as the cause.
  [[noreturn]] void fail() const;
};

/// The absolute path after every link, also if the last one dangles. It stops at /proc/self/fd/N.
std::filesystem::path follow_links(const std::filesystem::path& named);

} // namespace tdmacheck
