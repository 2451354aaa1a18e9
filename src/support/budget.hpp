#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace tdmacheck {

/// Ends a computation without an answer. Whoever catches it reports `unknown`.
class limit_reached : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;

  static constexpr const char* by_interrupt = "the run was interrupted";
  static constexpr const char* by_time = "the time limit was reached";
  static constexpr const char* by_memory = "the memory limit was reached";
};

/// What one run may spend. Long computations poll it, so that they can stop and say what they know.
struct budget {
  using clock = std::chrono::steady_clock;

  std::optional<clock::time_point> deadline;
  /// Bytes resident in the whole process, which is what the kernel would kill it for.
  std::optional<std::uint64_t> memory;
  const std::atomic<bool>* interrupted = nullptr;
  /// Set whenever `check` finds the memory limit reached.
  std::atomic<bool>* memory_limit_noticed = nullptr;
  unsigned threads = 1;
  std::function<void(const std::string&)> progress;

  /// Throws limit_reached after the deadline or an interrupt.
  void check_time() const;
  /// Also throws if `extra` more bytes would pass the memory limit. Costs a system call.
  void check(std::uint64_t extra = 0) const;
  [[nodiscard]] bool expired() const;
};

std::uint64_t resident_memory();

/// The tightest limit on the cgroups that the file `membership` lists and on their ancestors, whose folders
/// are under `mount`. Past `memory.high` the kernel does not kill a process, but slows it to a crawl.
std::uint64_t cgroup_memory_limit(const std::filesystem::path& membership,
                                  const std::filesystem::path& mount);

/// Most of what the machine, the process's cgroups and its address-space limit allow.
std::uint64_t default_memory_limit();

} // namespace tdmacheck
