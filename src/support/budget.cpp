#include "support/budget.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace tdmacheck {
namespace {

std::uint64_t page_size() { return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)); }

/// The tightest limit on a cgroup and its ancestors. An unlimited one holds "max".
std::uint64_t cgroup_limit(const std::filesystem::path& root, std::filesystem::path group, const char* file) {
  std::uint64_t tightest = UINT64_MAX;
  for (;; group = group.parent_path()) {
    if (std::uint64_t bytes = 0; std::ifstream(root / group / file) >> bytes)
      tightest = std::min(tightest, bytes);
    if (group.empty())
      return tightest;
  }
}

} // namespace

bool budget::expired() const {
  return (interrupted != nullptr && interrupted->load()) || (deadline && clock::now() >= *deadline);
}

void budget::check_time() const {
  if (interrupted != nullptr && interrupted->load())
    throw limit_reached(limit_reached::by_interrupt);
  if (deadline && clock::now() >= *deadline)
    throw limit_reached(limit_reached::by_time);
}

void budget::check(std::uint64_t extra) const {
  check_time();
  if (!memory || resident_memory() + extra <= *memory)
    return;
  if (memory_limit_noticed != nullptr)
    *memory_limit_noticed = true;
  throw limit_reached(limit_reached::by_memory);
}

std::uint64_t resident_memory() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * page_size();
}

std::uint64_t cgroup_memory_limit(const std::filesystem::path& membership,
                                  const std::filesystem::path& mount) {
  std::uint64_t allowed = UINT64_MAX;
  std::ifstream groups(membership);
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find('/') + 1);
    if (line.starts_with("0::"))
      allowed = std::min(
          {allowed, cgroup_limit(mount, group, "memory.max"), cgroup_limit(mount, group, "memory.high")});
    else if (line.find(":memory:") != std::string::npos)
      allowed = std::min(allowed, cgroup_limit(mount / "memory", group, "memory.limit_in_bytes"));
  }
  return allowed;
}

std::uint64_t default_memory_limit() {
  std::uint64_t allowed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0)
    allowed = std::min<std::uint64_t>(allowed, address_space.rlim_cur);
  allowed = std::min(allowed, cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
  return allowed / 5 * 4;
}

} // namespace tdmacheck
