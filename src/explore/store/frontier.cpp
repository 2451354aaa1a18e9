#include "explore/store/frontier.hpp"

#include <cassert>

namespace tdmacheck::explore {

void frontier::push_all(std::vector<entry>& found) {
  for (const entry next : found)
    queue_.push(next);
  found.clear();
}

void frontier::hand_in(std::vector<entry>& found) {
  const std::scoped_lock held(lock_);
  push_all(found);
}

bool frontier::exchange(std::vector<entry>& found, std::vector<state_id>& batch, std::size_t least,
                        std::size_t most) {
  assert(least > 0 && most > 0);
  const std::scoped_lock held(lock_);
  push_all(found);
  batch.clear();
  if (stopped_ || queue_.size() < least)
    return false;
  // States in flight are out of order, which costs work, so a batch is a small part of those that wait.
  constexpr std::size_t waiting_per_taken = 64;
  const std::size_t taken = std::min(most, queue_.size() / waiting_per_taken + 1);
  while (batch.size() < taken) {
    batch.push_back(static_cast<state_id>(queue_.top()));
    queue_.pop();
  }
  return true;
}

void frontier::stop() {
  const std::scoped_lock held(lock_);
  stopped_ = true;
}

std::size_t frontier::size() {
  const std::scoped_lock held(lock_);
  if (stopped_)
    return 0;
  return queue_.size();
}

} // namespace tdmacheck::explore
