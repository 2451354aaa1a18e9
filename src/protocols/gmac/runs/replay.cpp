#include "protocols/gmac/runs/replay.hpp"

#include "protocols/gmac/runs/node_rules.hpp"

#include <algorithm>
#include <queue>

namespace tdmacheck::gmac {
namespace {

class replayer {
public:
  replayer(const trace& run, const step_observer& observe, const budget& limits)
      : run_(run), graph_(run.config.graph()), observe_(observe), limits_(limits), rules_(run.config) {}

  replay_result result() && {
    if (const rejection why = run_.clocks.empty() ? follow_steps() : follow_clocks())
      return {.rejection = fmt::format("step {}: {}", steps_ + 1, *why), .steps = steps_};
    for (node_id node = 0; node < graph_.size(); ++node)
      if (const rejection why = rules_.overdue(node, now_))
        return {.rejection = "at the end: " + *why, .steps = steps_};
    replay_result end{.found = rules_.find_violation(), .steps = steps_, .end = now_};
    if (!end.found)
      end.rejection = "the steps are legal, but after the last one every sender's neighbours are in its slot";
    end.nodes = std::move(rules_.nodes);
    return end;
  }

private:
  /// How far a node has got in its schedule.
  struct cursor {
    std::size_t stretch = 0;
    ticks taken = 0;
    /// When its next message begins, if its schedule lasts that long.
    std::optional<duration> due{};
  };
  using event = std::pair<duration, node_id>;
  using agenda = std::priority_queue<event, std::vector<event>, std::greater<>>;

  rejection take(const trace::step& s) {
    constexpr std::uint64_t steps_between_polls = 1 << 16;
    if (rejection why = rules_.apply(s))
      return why;
    now_ = std::max(now_, s.time);
    if (++steps_ % steps_between_polls == 0)
      limits_.check_time();
    if (observe_)
      observe_(s, rules_.nodes);
    return std::nullopt;
  }

  rejection follow_steps() {
    for (const trace::step& s : run_.steps) {
      if (s.time < now_)
        return fmt::format("time goes back from {} to {}", now_, s.time);
      if (s.time > now_ && rules_.some_message_is_due())
        return fmt::format("time passes although a node had to start its message at {}", now_);
      if (rejection why = take(s))
        return why;
    }
    return std::nullopt;
  }

  /// Takes the node's ticks up to and including `time`.
  rejection catch_up(node_id node, duration time) {
    const std::vector<trace::clock::stretch>& stretches = run_.clocks[node].stretches;
    for (cursor& at = cursors_[node]; at.stretch < stretches.size(); ++at.stretch, at.taken = 0) {
      const trace::clock::stretch& current = stretches[at.stretch];
      const duration last_tick = rules_.nodes[node].last_tick;
      const ticks count = std::min(current.count - at.taken, (time - last_tick) / current.period);
      if (count > 0) {
        if (rejection why = take({last_tick + count * current.period, node, count, current.period}))
          return why;
        at.taken += count;
      }
      if (at.taken < current.count)
        break;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<duration> time_after(node_id node, ticks count) const {
    const std::vector<trace::clock::stretch>& stretches = run_.clocks[node].stretches;
    duration time = rules_.nodes[node].last_tick;
    for (cursor at = cursors_[node]; count > 0; ++at.stretch, at.taken = 0) {
      if (at.stretch == stretches.size())
        return std::nullopt;
      const ticks here = std::min(count, stretches[at.stretch].count - at.taken);
      time += here * stretches[at.stretch].period;
      count -= here;
    }
    return time;
  }

  void plan_message(node_id node) {
    if (rules_.nodes[node].failed)
      return;
    const std::optional<duration> due = time_after(node, rules_.ticks_until_message(node));
    if (due && due != cursors_[node].due)
      planned_.emplace(*due, node);
    cursors_[node].due = due;
  }

  rejection start_message(node_id sender, duration time) {
    if (rejection why = catch_up(sender, time))
      return why;
    trace::step message{.time = time, .node = sender};
    for (const node_id listener : graph_.listeners_of(sender)) {
      const trace::clock& clock = run_.clocks[listener];
      const bool yields = std::ranges::binary_search(clock.yields, time);
      if (rejection why = catch_up(listener, yields ? time - 1 : time))
        return why;
      if (std::ranges::binary_search(clock.misses, trace::clock::miss{time, sender}))
        message.lost.push_back(listener);
    }
    if (rejection why = take(message))
      return why;
    misses_taken_ += message.lost.size();
    cursors_[sender].due.reset();
    plan_message(sender);
    for (const node_id listener : graph_.listeners_of(sender))
      plan_message(listener);
    return std::nullopt;
  }

  /// Takes the failures up to and including `time`.
  rejection fail_until(duration time) {
    for (; !failures_.empty() && failures_.top().first <= time; failures_.pop()) {
      const auto [moment, node] = failures_.top();
      if (rejection why = catch_up(node, moment))
        return why;
      if (rejection why = take({.time = moment, .node = node, .fails = true}))
        return why;
      cursors_[node].due.reset();
    }
    return std::nullopt;
  }

  /// A node's ticks matter to nobody else until it sends or hears, so they are taken only then, and memory
  /// does not grow with the run. The messages are taken in order of time.
  rejection follow_clocks() {
    cursors_.resize(graph_.size());
    std::size_t misses = 0;
    for (node_id node = 0; node < graph_.size(); ++node) {
      plan_message(node);
      misses += run_.clocks[node].misses.size();
      if (const std::optional<duration> fails = run_.clocks[node].fails)
        failures_.emplace(*fails, node);
    }
    while (!planned_.empty()) {
      const auto [time, sender] = planned_.top();
      planned_.pop();
      if (cursors_[sender].due != time)
        continue;
      if (rejection why = fail_until(time))
        return why;
      if (rules_.nodes[sender].failed)
        continue;
      if (rejection why = start_message(sender, time))
        return why;
    }
    if (rejection why = fail_until(INT64_MAX))
      return why;
    if (misses_taken_ != misses)
      return "a node misses a message that is not sent to it at that time";
    for (node_id node = 0; node < graph_.size(); ++node)
      if (rejection why = catch_up(node, INT64_MAX))
        return why;
    return std::nullopt;
  }

  const trace& run_;
  const topology& graph_;
  const step_observer& observe_;
  const budget& limits_;
  node_rules rules_;
  duration now_ = 0;
  std::uint64_t steps_ = 0;
  std::vector<cursor> cursors_;
  agenda planned_;
  agenda failures_;
  std::size_t misses_taken_ = 0;
};

} // namespace

replay_result replay(const trace& run, const step_observer& observe, const budget& limits) {
  return replayer(run, observe, limits).result();
}

} // namespace tdmacheck::gmac
