#include "explore/reach/agenda.hpp"

#include <cassert>

namespace tdmacheck::explore {

agenda::agenda(const question& asked, const std::vector<bool>& is_open)
    : asked_(asked), is_open_(is_open.size()) {
  for (std::size_t goal = 0; goal < is_open.size(); ++goal) {
    is_open_[goal] = is_open[goal];
    if (is_open[goal] && asked.interest_in(goal) != sought::interest::incidental)
      ++awaited_;
  }
}

bool agenda::close(std::size_t goal) {
  if (!is_open_[goal].exchange(false))
    return false;
  if (asked_.interest_in(goal) != sought::interest::incidental)
    --awaited_;
  return true;
}

void agenda::post(finding found) {
  const std::scoped_lock held(lock_);
  news_.push_back(std::move(found));
  has_news_ = true;
}

finding agenda::take() {
  assert(!news_.empty());
  finding oldest = std::move(news_.front());
  news_.pop_front();
  has_news_ = !news_.empty();
  return oldest;
}

} // namespace tdmacheck::explore
