#pragma once

#include "protocols/gmac/configuration.hpp"

#include <deque>

namespace tdmacheck::gmac {

/// A run with this many steps or more is kept as its clocks' schedules.
inline constexpr std::size_t max_listed_steps = 1'000'000;
/// How often nodes may hear or send a message in one run. So many take a few minutes to replay.
inline constexpr std::int64_t max_receptions = 2'000'000'000;

/// A run of the protocol with exact integer times. It has either steps or clocks.
struct trace {
  /// `count` ticks, `period` apart, the last at `time`; or, with no ticks, the start of a message or the
  /// node's failure.
  struct step {
    duration time;
    node_id node;
    ticks count = 0;
    duration period = 0;
    bool fails = false;
    /// The listeners that miss the message.
    std::vector<node_id> lost{};

    [[nodiscard]] bool is_ticking() const { return count != 0; }
    [[nodiscard]] bool is_send() const { return count == 0 && !fails; }
    [[nodiscard]] bool is_lost_by(node_id listener) const { return std::ranges::count(lost, listener) != 0; }
  };

  /// Every tick of one node. Hardware clocks ignore the protocol, so the clocks determine the whole run: each
  /// message begins as soon as it is due, and those of one instant begin in node order.
  struct clock {
    struct stretch {
      ticks count;
      duration period;
    };
    struct miss {
      duration time;
      node_id sender;
      friend auto operator<=>(miss, miss) = default;
    };
    std::vector<stretch> stretches{};
    /// In rising order, the times at which its tick comes after a message of that instant, and not before.
    std::vector<duration> yields{};
    /// In rising order, the messages that it misses.
    std::vector<miss> misses{};
    /// When it stops for good, which is before the messages of that instant.
    std::optional<duration> fails{};
  };

  configuration config;
  std::vector<step> steps{};
  /// In node order.
  std::vector<clock> clocks{};
};

/// Collects what happened, node by node, and sorts it by time and, within one instant, by `order`.
class trace_builder {
public:
  explicit trace_builder(const configuration& config) : result_{config}, last_tick_(config.graph().size()) {}

  /// The node ticks `count` times more, at periods as even as integers allow, the last time at `time`.
  void tick(node_id node, ticks count, duration time, std::int64_t order);
  /// A message or a failure.
  void add(trace::step event, std::int64_t order);
  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  trace finish() &&;

private:
  trace result_;
  std::vector<duration> last_tick_;
  std::deque<std::pair<std::int64_t, trace::step>> steps_;
};

/// Joins single ticks into long steps wherever no message falls between them.
trace compacted(const trace& detailed);

} // namespace tdmacheck::gmac
