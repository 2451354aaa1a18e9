#pragma once

#include "explore/state_store.hpp"

#include <queue>

namespace tdmacheck::explore {

/// The discrete states at which zones wait. The state found earliest goes first, so that a zone that arrives
/// late catches up with its rivals instead of trailing them. That needs no choice between breadth and depth.
class frontier {
public:
  /// Hands in the states that a finished batch `found`, and replaces `batch` by at most `most` states. False
  /// once no thread has work left, or after stop().
  bool exchange(std::vector<state_id>& found, std::vector<state_id>& batch, std::size_t most);
  void stop();
  [[nodiscard]] std::size_t size();

private:
  std::mutex lock_;
  std::priority_queue<state_id, std::vector<state_id>, std::greater<>> queue_;
  unsigned busy_ = 0;
  bool stopped_ = false;
};

} // namespace tdmacheck::explore
