#include "explore/frontier.hpp"

#include <thread>

namespace tdmacheck::explore {

bool frontier::exchange(std::vector<entry>& found, std::vector<state_id>& batch, std::size_t most) {
  std::unique_lock held(lock_);
  for (const entry next : found)
    queue_.push(next);
  busy_ -= batch.empty() ? 0U : 1U;
  found.clear();
  batch.clear();
  while (queue_.empty() && busy_ != 0 && !stopped_) {
    held.unlock();
    std::this_thread::yield();
    held.lock();
  }
  if (queue_.empty() || stopped_)
    return false;
  for (std::size_t left = std::min(most, queue_.size() / 8 + 1); left > 0; --left, queue_.pop())
    batch.push_back(static_cast<state_id>(queue_.top()));
  busy_ += batch.empty() ? 0U : 1U;
  return true;
}

void frontier::stop() {
  const std::scoped_lock held(lock_);
  stopped_ = true;
}

std::size_t frontier::size() {
  const std::scoped_lock held(lock_);
  return queue_.size();
}

} // namespace tdmacheck::explore
