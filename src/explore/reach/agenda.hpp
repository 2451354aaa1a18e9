#pragma once

#include "explore/outcome.hpp"
#include "explore/reach/question.hpp"

#include <atomic>
#include <deque>
#include <mutex>

namespace tdmacheck::explore {

/// A goal that is reached or whose own evaluation fails or, without one, the end of the search for all
/// others.
struct finding {
  std::optional<std::size_t> goal;
  outcome result;
  /// From a pass that stores representatives, in place of a run: the discrete states of one.
  std::set<state_key> route{};
};

/// The goals that are still open, and what has been found but not yet taken. Threads share it.
class agenda {
public:
  /// `is_open` has an element for each goal.
  agenda(const question& asked, const std::vector<bool>& is_open);

  [[nodiscard]] std::size_t size() const { return is_open_.size(); }
  [[nodiscard]] bool is_open(std::size_t goal) const {
    return is_open_[goal].load(std::memory_order_relaxed);
  }
  /// True for the one caller that finds it open.
  bool close(std::size_t goal);
  /// Some goal is open that is more than incidental.
  [[nodiscard]] bool awaits_any() const { return awaited_.load(std::memory_order_relaxed) != 0; }

  void post(finding found);
  [[nodiscard]] bool has_news() const { return has_news_.load(std::memory_order_relaxed); }
  /// The oldest. No thread may be at work.
  finding take();

private:
  const question& asked_;
  std::vector<std::atomic<bool>> is_open_;
  std::atomic<std::size_t> awaited_ = 0;
  std::atomic<bool> has_news_ = false;
  std::mutex lock_;
  std::deque<finding> news_;
};

} // namespace tdmacheck::explore
