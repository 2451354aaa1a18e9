#include "protocols/gmac/messages/witness.hpp"

#include "support/text.hpp"

#include <queue>

namespace tdmacheck::gmac::lineage {
namespace {

/// Within one instant: ticks, then messages, then the ticks that yield to them.
enum order : std::int64_t { before_messages, message_start, after_messages };

class simulation {
public:
  simulation(const configuration& config, std::span<const tick_schedule> clocks, std::size_t most_listed)
      : config_(config), p_(config.time), clocks_(clocks), nodes_(clocks.size()), builder_(config),
        most_listed_(most_listed) {
    for (node_id i = 0; i < nodes_.size(); ++i)
      plan_message(i);
  }

  std::optional<trace> run(wide horizon, const budget& limits) && {
    constexpr std::int64_t receptions_between_polls = 100'000;
    for (std::int64_t looked = 0;;) {
      const auto [time, sender] = planned_.top();
      planned_.pop();
      if (time != nodes_[sender].sends_at)
        continue;
      if (leaving_ && leaving_->time <= time)
        return finish_with(*leaving_);
      if (time > horizon)
        return std::nullopt;
      if (!send(sender, trace_time(time)))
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
    /// Positions count on from the first tick after the last message.
    ticks base_tick = 0;
    std::int64_t base_position = 0;
    /// Until that tick.
    std::int64_t held_position = 0;
    duration heard_at = -1;
    ticks written = 0;
    ticks send_tick = 0;
    duration sends_at = 0;
  };

  /// A listener's tick out of the slot of a message that is still being sent.
  struct departure {
    node_id listener;
    ticks tick;
    duration time;
  };

  [[nodiscard]] std::int64_t position(node_id i, ticks tick) const {
    const node& n = nodes_[i];
    return tick < n.base_tick ? n.held_position : n.base_position + (tick - n.base_tick);
  }

  void plan_message(node_id i) {
    node& n = nodes_[i];
    n.send_tick =
        n.base_tick + modulo(config_.net->tsn[i] * p_.k0 + p_.guard - n.base_position, p_.frame * p_.k0);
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
    for (const ticks stop : {std::min(nodes_[i].base_tick, tick), tick})
      if (stop > nodes_[i].written)
        write_step(i, stop, clocks_[i].time_of(stop));
  }

  void hear(node_id i, ticks last_tick, duration time) {
    node& n = nodes_[i];
    n.held_position = position(i, last_tick);
    n.base_tick = last_tick + 1;
    n.base_position = (n.held_position + 1) / p_.k0 * p_.k0 + p_.guard + 1;
    n.heard_at = time;
    ++receptions_;
    plan_message(i);
  }

  /// False if a neighbour is in another slot.
  bool send(node_id sender, duration time) {
    const ticks own_tick = nodes_[sender].send_tick;
    const duration ends = clocks_[sender].time_of(own_tick + p_.k0 - p_.guard - p_.tail);
    write_up_to(sender, own_tick);
    hear(sender, own_tick, time);
    if (builder_)
      builder_->add({time, sender}, message_start);
    bool in_slot = true;
    for (const node_id j : config_.graph().neighbours[sender]) {
      const ticks last = clocks_[j].last_before_message(time);
      write_up_to(j, last);
      const std::int64_t at = position(j, last);
      in_slot &= at / p_.k0 % p_.frame == config_.net->tsn[sender];
      hear(j, last, time);
      // On its slot's last tick a listener leaves with the next one, so that may as well come at once.
      const ticks leaves = last + p_.k0 - p_.guard;
      const departure d = at % p_.k0 == p_.k0 - 1
                              ? departure{j, last + 1, std::max(time, clocks_[j].time_of(last) + p_.min)}
                              : departure{j, leaves, clocks_[j].time_of(leaves)};
      if (d.time <= ends && (!leaving_ || d.time < leaving_->time))
        leaving_ = d;
    }
    return in_slot;
  }

  trace finish_with(const departure& d) {
    write_up_to(d.listener, d.tick - 1);
    write_step(d.listener, d.tick, trace_time(d.time));
    trace run = finish_at(d.time);
    if (!run.clocks.empty()) { // That tick may come sooner than its schedule has it.
      trace::clock& clock = run.clocks[d.listener] = clocks_[d.listener].up_to(d.tick - 1);
      clock.stretches.push_back({1, d.time - clocks_[d.listener].time_of(d.tick - 1)});
      if (d.time == nodes_[d.listener].heard_at)
        clock.yields.push_back(d.time);
    }
    return run;
  }

  trace finish_at(duration time) {
    for (node_id i = 0; i < nodes_.size(); ++i)
      write_up_to(i, clocks_[i].last_by(time - 1));
    if (builder_ && builder_->size() < most_listed_)
      return std::move(*builder_).finish();
    trace run{config_};
    for (node_id i = 0; i < nodes_.size(); ++i)
      run.clocks.push_back(clocks_[i].up_to(nodes_[i].written));
    return run;
  }

  const configuration& config_;
  timing p_;
  std::span<const tick_schedule> clocks_;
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
                              wide horizon, std::size_t most_listed, const budget& limits) {
  return simulation(config, clocks, most_listed).run(horizon, limits);
}

} // namespace tdmacheck::gmac::lineage
