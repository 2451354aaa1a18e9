#pragma once

#include "explore/store/state_store.hpp"

#include <queue>

namespace tdmacheck::explore {

/// The discrete states at which zones wait, shared by all threads.
class frontier {
public:
  /// A rank above a state, so that one comparison orders by both.
  using entry = std::uint64_t;
  static entry entry_of(std::uint32_t rank, state_id state) { return entry{rank} << 32U | state; }

  /// Hands in the states that a finished batch `found`. If at least `least` then wait, takes a `batch` of at
  /// most `most`.
  bool exchange(std::vector<entry>& found, std::vector<state_id>& batch, std::size_t least, std::size_t most);
  void hand_in(std::vector<entry>& found);
  /// Nothing waits from now on.
  void stop();
  [[nodiscard]] std::size_t size();

private:
  /// The caller holds the lock.
  void push_all(std::vector<entry>& found);

  std::mutex lock_;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> queue_;
  bool stopped_ = false;
};

} // namespace tdmacheck::explore
