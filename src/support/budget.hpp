#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

namespace tdmacheck {

/// Ends a computation without an answer. Whoever catches it reports `unknown`.
class limit_reached : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// What one run may spend. Long computations poll it, so that none needs a watchdog.
struct budget {
  using clock = std::chrono::steady_clock;

  std::optional<clock::time_point> deadline;
  /// Bytes resident in the whole process, which is what the kernel would kill it for.
  std::optional<std::uint64_t> memory;
  const std::atomic<bool>* interrupted = nullptr;
  unsigned threads = 1;
  std::function<void(const std::string&)> progress;

  /// Throws limit_reached after the deadline or an interrupt.
  void check_time() const;
  /// Also throws if `extra` more bytes would pass the memory limit. Costs a system call.
  void check(std::uint64_t extra = 0) const;
  [[nodiscard]] bool expired() const;
};

std::uint64_t resident_memory();

/// Most of what the machine, the process's cgroups and its address-space limit allow.
std::uint64_t default_memory_limit();

} // namespace tdmacheck
