#include "protocols/gmac/messages/witness.hpp"

#include "protocols/gmac/messages/frame_counter.hpp"
#include "support/text.hpp"

#include <cassert>
#include <queue>

namespace tdmacheck::gmac::lineage {
namespace {

/// Within one instant: ticks, then messages, then the ticks that yield to them.
enum order : std::int64_t { before_messages, message_start, after_messages };

class simulation {
public:
  simulation(const configuration& config, std::span<const tick_schedule> clocks, mishaps faults,
             std::size_t most_listed)
      : config_(config), time_(config.time), clocks_(clocks), faults_(std::move(faults)),
        nodes_(clocks.size()), builder_(config), most_listed_(most_listed) {
    std::ranges::sort(faults_.misses);
    for (node_id i = 0; i < nodes_.size(); ++i)
      plan_message(i);
  }

  std::optional<trace> run(wide horizon, const budget& limits) && {
    constexpr std::int64_t receptions_between_polls = 100'000;
    for (std::int64_t looked = 0;;) {
      assert(!planned_.empty()); // At most one of at least two nodes fails.
      const auto [time, sender] = planned_.top();
      planned_.pop();
      if (time != nodes_[sender].sends_at || nodes_[sender].failed_at)
        continue;
      if (leaving_ && leaving_->time <= time)
        return finish_with(*leaving_);
      if (time > horizon)
        return std::nullopt;
      if (faults_.first_unsent == next_message(sender))
        fail(sender, trace_time(time));
      else if (!send(sender, trace_time(time)))
        return finish_at(time);
      if (builder_ && builder_->size() >= most_listed_)
        builder_.reset();
      if (receptions_ > looked + receptions_between_polls) {
        looked = receptions_;
        check_run_length(receptions_);
        limits.check();
      }
    }
  }

private:
  struct node {
    frame_counter counter{};
    duration heard_at = -1;
    ticks written = 0;
    ticks send_tick = 0;
    duration sends_at = 0;
    std::optional<duration> failed_at{};
    std::vector<trace::clock::miss> misses{};
  };

  /// A listener's tick out of the slot of a message that is still being sent.
  struct departure {
    node_id listener;
    ticks tick;
    duration time;
  };

  [[nodiscard]] std::int64_t position(node_id i, ticks tick) const {
    return nodes_[i].counter.position_at(tick);
  }

  void plan_message(node_id i) {
    node& n = nodes_[i];
    n.send_tick = n.counter.sending_tick(config_.net->tsn[i], time_);
    const duration due = clocks_[i].time_of(n.send_tick);
    if (std::exchange(n.sends_at, due) != due)
      planned_.emplace(due, i);
  }

  void write_step(node_id i, ticks tick, duration time) {
    node& n = nodes_[i];
    if (builder_)
      builder_->tick(i, tick - n.written, time, time == n.heard_at ? after_messages : before_messages);
    n.written = tick;
  }

  void write_up_to(node_id i, ticks tick) {
    if (!builder_) {
      nodes_[i].written = std::max(nodes_[i].written, tick);
      return;
    }
    // The first tick after a message keeps its time; the others may be evened out.
    for (const ticks stop : {std::min(nodes_[i].counter.base_tick(), tick), tick})
      if (stop > nodes_[i].written)
        write_step(i, stop, clocks_[i].time_of(stop));
  }

  void hear(node_id i, ticks last_tick, duration time) {
    node& n = nodes_[i];
    n.counter.hear(last_tick, time_);
    n.heard_at = time;
    ++receptions_;
    plan_message(i);
  }

  [[nodiscard]] message next_message(node_id sender) const {
    return {sender, position(sender, nodes_[sender].send_tick) / time_.k0};
  }

  /// The node stops just when it would have sent.
  void fail(node_id i, duration time) {
    write_up_to(i, nodes_[i].send_tick - 1);
    nodes_[i].failed_at = time;
    if (builder_)
      builder_->add({.time = time, .node = i, .fails = true}, message_start);
    if (leaving_ && leaving_->listener == i)
      leaving_.reset();
  }

  /// For a listener whose tick `last` came before the message.
  departure hear_and_leave(node_id listener, ticks last, duration time) {
    const bool is_on_last_tick = position(listener, last) % time_.k0 == time_.k0 - 1;
    hear(listener, last, time);
    const tick_schedule& clock = clocks_[listener];
    if (is_on_last_tick) // It leaves with the next one, so that may as well come at once.
      return {listener, last + 1, std::max(time, clock.time_of(last) + time_.of(listener).min)};
    const ticks leaves = last + time_.k0 - time_.guard;
    return {listener, leaves, clock.time_of(leaves)};
  }

  departure miss_and_leave(node_id listener, ticks last, trace::clock::miss missed) {
    nodes_[listener].misses.push_back(missed);
    const ticks leaves = last + time_.k0 - position(listener, last) % time_.k0;
    return {listener, leaves, clocks_[listener].time_of(leaves)};
  }

  /// False if a listener is in another slot.
  bool send(node_id sender, duration time) {
    const message sent = next_message(sender);
    const ticks own_tick = nodes_[sender].send_tick;
    const duration ends = clocks_[sender].time_of(own_tick + time_.k0 - time_.guard - time_.tail);
    write_up_to(sender, own_tick);
    hear(sender, own_tick, time);
    trace::step step{.time = time, .node = sender};
    bool all_are_in_slot = true;
    for (const node_id listener : config_.graph().listeners_of(sender)) {
      if (nodes_[listener].failed_at)
        continue;
      const ticks last = clocks_[listener].last_before_message(time);
      write_up_to(listener, last);
      if (position(listener, last) / time_.k0 % time_.frame != config_.net->tsn[sender])
        all_are_in_slot = false;
      const bool misses = std::ranges::binary_search(faults_.misses, missed_message{sent, listener});
      if (misses)
        step.lost.push_back(listener);
      const departure leaves =
          misses ? miss_and_leave(listener, last, {time, sender}) : hear_and_leave(listener, last, time);
      if (leaves.time <= ends && (!leaving_ || leaves.time < leaving_->time))
        leaving_ = leaves;
    }
    if (builder_)
      builder_->add(std::move(step), message_start);
    return all_are_in_slot;
  }

  [[nodiscard]] trace::clock clock_of(node_id i, ticks last) const {
    trace::clock clock = clocks_[i].up_to(last);
    clock.misses = nodes_[i].misses;
    clock.fails = nodes_[i].failed_at;
    return clock;
  }

  trace finish_with(const departure& d) {
    write_up_to(d.listener, d.tick - 1);
    write_step(d.listener, d.tick, trace_time(d.time));
    trace run = finish_at(d.time);
    if (!run.clocks.empty()) { // That tick may come sooner than its schedule has it.
      trace::clock& clock = run.clocks[d.listener] = clock_of(d.listener, d.tick - 1);
      clock.stretches.push_back({1, d.time - clocks_[d.listener].time_of(d.tick - 1)});
      if (d.time == nodes_[d.listener].heard_at)
        clock.yields.push_back(d.time);
    }
    return run;
  }

  trace finish_at(duration time) {
    for (node_id i = 0; i < nodes_.size(); ++i)
      if (!nodes_[i].failed_at)
        write_up_to(i, clocks_[i].last_by(time - 1));
    if (builder_ && builder_->size() < most_listed_)
      return std::move(*builder_).finish();
    trace run{config_};
    for (node_id i = 0; i < nodes_.size(); ++i)
      run.clocks.push_back(clock_of(i, nodes_[i].written));
    return run;
  }

  const configuration& config_;
  const timing& time_;
  std::span<const tick_schedule> clocks_;
  mishaps faults_;
  std::vector<node> nodes_;
  /// Dropped once the run is too long to list.
  std::optional<trace_builder> builder_;
  std::size_t most_listed_;
  std::int64_t receptions_ = 0;
  std::priority_queue<std::pair<duration, node_id>, std::vector<std::pair<duration, node_id>>, std::greater<>>
      planned_;
  std::optional<departure> leaving_;
};

} // namespace

void check_run_length(wide receptions) {
  if (receptions > max_receptions)
    throw limit_reached("a run to the violation would need more than the limit of " +
                        counted(max_receptions, "reception"));
}

std::optional<trace> simulate(const configuration& config, std::span<const tick_schedule> clocks,
                              const mishaps& faults, wide horizon, std::size_t most_listed,
                              const budget& limits) {
  return simulation(config, clocks, faults, most_listed).run(horizon, limits);
}

} // namespace tdmacheck::gmac::lineage
