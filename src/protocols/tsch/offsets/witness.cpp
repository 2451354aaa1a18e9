#include "protocols/tsch/offsets/witness.hpp"

#include <cassert>
#include <ranges>

namespace tdmacheck::tsch {
namespace {

slots length_of(std::span<const stay> way) {
  slots sum = 0;
  for (const stay& each : way)
    sum += each.length;
  return sum;
}

/// Turns the tokens' stays into steps, forwards in time from their meeting in slot 0.
class run_builder {
public:
  run_builder(const configuration& config, slots end)
      : result_{.config = config}, end_(end), stays_(config.graph().size()) {}

  /// The token's node drifts and errs by `sign`, and so does the meeting's node while the token waits there.
  void add(std::span<const stay> way, node_id meeting, int sign) {
    slots now = end_ - length_of(way);
    assert(now >= 0);
    if (now > 0) {
      assert(meeting == result_.config.net->root);
      add_drift(0, meeting, sign);
    }
    node_id source = meeting;
    for (const stay& each : way | std::views::reverse) {
      stays_[each.node].push_back({.begins = now, .made = each, .source = source, .sign = sign});
      now += each.length;
      source = each.node;
    }
  }

  trace finish(node_id sender, node_id listener) && {
    for (node_id node = 0; node < stays_.size(); ++node)
      if (node != result_.config.net->root)
        add_steps_of(node);
    std::ranges::stable_sort(result_.drifts, {}, &trace::drift::slot);
    std::ranges::stable_sort(result_.corrections, {}, &trace::correction::slot);
    result_.miss = {.slot = end_, .sender = sender, .listener = listener};
    return std::move(result_);
  }

private:
  struct timed_stay {
    slots begins;
    stay made;
    node_id source;
    int sign;
  };

  void add_drift(slots from, node_id node, int sign) {
    if (const duration most = result_.config.clocks[node].drift; most != 0)
      result_.drifts.push_back({.slot = from, .node = node, .each_slot = sign * most});
  }

  /// One in every period from `first` on, before `end`.
  void add_series(trace::correction first, slots end) {
    const slots period = result_.config.clocks[first.node].period;
    if (first.slot >= end)
      return;
    first.times = static_cast<std::int64_t>(ceil_div(end - first.slot, period));
    first.every = first.times > 1 ? period : 0;
    result_.corrections.push_back(first);
  }

  /// While no token stands on it, a node takes just the corrections that it owes.
  void add_steps_of(node_id node) {
    const slots period = result_.config.clocks[node].period;
    const node_id usual_source = result_.config.net->sources[node].front();
    std::ranges::sort(stays_[node], {}, &timed_stay::begins);
    slots due = period - 1;
    slots free_from = 0;
    for (const timed_stay& each : stays_[node]) {
      assert(each.begins >= free_from);
      add_series({.slot = due, .node = node, .source = usual_source}, each.begins);
      add_drift(each.begins, node, each.sign);
      result_.corrections.push_back({.slot = each.begins,
                                     .node = node,
                                     .source = each.source,
                                     .error = each.sign * result_.config.sync_error});
      free_from = each.begins + each.made.length;
      add_series({.slot = each.begins + period,
                  .node = node,
                  .source = each.source,
                  .error = each.sign * result_.config.sync_error,
                  .clamped = true},
                 free_from);
      due = each.begins + (each.made.clamped + 1) * period;
    }
    add_series({.slot = due, .node = node, .source = usual_source}, end_);
  }

  trace result_;
  slots end_;
  /// By node.
  std::vector<std::vector<timed_stay>> stays_;
};

} // namespace

// The leader hurries to the root. Meanwhile each clamped correction leaves the follower a little further off.
chase runaway_chase(const ideals& ideal, link ends) {
  const configuration& config = ideal.config;
  const std::optional<node_id> first = ideal.nodes[ends.first].runaway;
  const node_id runaway = first ? *first : ideal.nodes[ends.second].runaway.value();
  chase found{.leader = {}, .follower = {}, .meeting = config.net->root};
  wide gain = ideal.nodes[runaway].following.gain;
  for (node_id node = ideal.nodes[runaway].following.next; node != found.meeting;
       node = ideal.nodes[node].following.next) {
    found.leader.push_back({.node = node, .length = 1});
    gain += wide{ideal.nodes[node].leader_gain} + config.sync_error;
  }
  for (node_id node = runaway; node != found.meeting; node = ideal.nodes[node].following.next)
    found.follower.push_back({.node = node, .length = config.clocks[node].period});

  const wide gain_of_each = -ideal.nodes[runaway].renewal_cost.value();
  const wide count = std::max<wide>(0, ceil_div(config.window() + 1 - gain, gain_of_each));
  stay& prolonged = found.follower.front();
  if ((count + 1) * prolonged.length > regret::endless)
    throw limit_reached("an offset grows without bound, but too slowly for a trace");
  prolonged.clamped = static_cast<std::int64_t>(count);
  prolonged.length *= prolonged.clamped + 1;
  return found;
}

trace run_of(const chase& ways, const configuration& config) {
  const auto first_node = [&](const std::vector<stay>& way) {
    return way.empty() ? ways.meeting : way.front().node;
  };
  const int sign = config.late <= config.early ? 1 : -1;
  const slots end = std::max(length_of(ways.leader), length_of(ways.follower));
  const duration widest_drift = std::ranges::max(config.clocks, {}, &timekeeping::drift).drift;
  if (wide{end} * widest_drift > INT64_MAX / 4)
    throw limit_reached("a run to the violation has offsets past 64 bits");
  run_builder steps(config, end);
  steps.add(ways.follower, ways.meeting, sign);
  steps.add(ways.leader, ways.meeting, -sign);
  return std::move(steps).finish(first_node(ways.follower), first_node(ways.leader));
}

} // namespace tdmacheck::tsch
