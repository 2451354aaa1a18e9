#include "support/unfinished_output.hpp"

#include <unistd.h>

#include <atomic>
#include <mutex>

namespace tdmacheck {
namespace {

std::mutex drafts_lock;
std::list<std::filesystem::path> drafts;
std::atomic<int> standard_output_writes = 0;

} // namespace

unfinished_file::unfinished_file(const std::filesystem::path& draft) {
  const std::scoped_lock held(drafts_lock);
  entry_ = drafts.insert(drafts.end(), draft);
}

unfinished_file::~unfinished_file() {
  const std::scoped_lock held(drafts_lock);
  drafts.erase(entry_);
}

std::unique_lock<std::mutex> hold_off_exit() { return std::unique_lock(drafts_lock); }

void remove_unfinished_files() {
  drafts_lock.lock();
  for (const std::filesystem::path& draft : drafts)
    unlink(draft.c_str());
}

standard_output_write::standard_output_write() { ++standard_output_writes; }

standard_output_write::~standard_output_write() { --standard_output_writes; }

bool standard_output_write::is_under_way() { return standard_output_writes != 0; }

} // namespace tdmacheck
