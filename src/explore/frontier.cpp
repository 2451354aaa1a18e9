#include "explore/frontier.hpp"

namespace tdmacheck::explore {

bool frontier::exchange(std::vector<entry>& found, std::vector<state_id>& batch, std::size_t least,
                        std::size_t most) {
  const std::scoped_lock held(lock_);
  for (const entry next : found)
    queue_.push(next);
  found.clear();
  batch.clear();
  if (stopped_ || queue_.size() < least || most == 0)
    return false;
  // States in flight are out of order, which costs work, so a batch is a small part of those that wait.
  for (std::size_t left = std::min(most, queue_.size() / 64 + 1); left > 0; --left, queue_.pop())
    batch.push_back(static_cast<state_id>(queue_.top()));
  return true;
}

void frontier::stop() {
  const std::scoped_lock held(lock_);
  stopped_ = true;
}

std::size_t frontier::size() {
  const std::scoped_lock held(lock_);
  return stopped_ ? 0 : queue_.size();
}

} // namespace tdmacheck::explore
