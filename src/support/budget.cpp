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
  if (expired())
    throw limit_reached(interrupted != nullptr && interrupted->load() ? "the run was interrupted"
                                                                      : "the time limit was reached");
}

void budget::check(std::uint64_t extra) const {
  check_time();
  if (memory && resident_memory() + extra > *memory)
    throw limit_reached("the memory limit was reached");
}

std::uint64_t resident_memory() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * page_size();
}

std::uint64_t default_memory_limit() {
  std::uint64_t allowed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0)
    allowed = std::min<std::uint64_t>(allowed, address_space.rlim_cur);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find('/') + 1);
    if (line.starts_with("0::"))
      allowed = std::min(allowed, cgroup_limit("/sys/fs/cgroup", group, "memory.max"));
    else if (line.find(":memory:") != std::string::npos)
      allowed = std::min(allowed, cgroup_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
  }
  return allowed / 5 * 4;
}

} // namespace tdmacheck
