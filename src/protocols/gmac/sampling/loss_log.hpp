#pragma once

#include "protocols/gmac/messages/walk.hpp"

#include <utility>

namespace tdmacheck::gmac::sampling {

/// The losses of one run, and for each node those that its clock still depends on: what it has missed since
/// it last heard a message, and what that message's sender depended on.
class loss_log {
public:
  explicit loss_log(node_id nodes) : latest_(nodes, none) {}

  void miss(lineage::missed_message missed) {
    losses_.push_back(missed);
    earlier_.push_back(std::exchange(latest_[missed.listener], losses_.size() - 1));
  }
  void hear(arc heard) { latest_[heard.listener] = latest_[heard.sender]; }

  [[nodiscard]] const std::vector<lineage::missed_message>& all() const { return losses_; }
  /// Those that either end depends on, each once.
  [[nodiscard]] std::vector<lineage::missed_message> behind(arc ends) const;

private:
  static constexpr std::size_t none = SIZE_MAX;

  std::vector<lineage::missed_message> losses_;
  /// For each loss, and for each node, the next one back.
  std::vector<std::size_t> earlier_;
  std::vector<std::size_t> latest_;
};

} // namespace tdmacheck::gmac::sampling
