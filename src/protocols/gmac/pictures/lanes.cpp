#include "protocols/gmac/pictures/lanes.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace tdmacheck::gmac {
namespace {

constexpr std::size_t most_lanes = 10;

std::set<node_id> nodes_to_show(std::deque<node_id> senders, const topology& graph, violation found,
                                std::span<const node_id> with_faults) {
  std::set<node_id> shown{found.sender, found.neighbour};
  if (graph.size() <= most_lanes) {
    for (node_id k = 0; k < graph.size(); ++k)
      shown.insert(k);
    return shown;
  }
  std::ranges::reverse(senders);
  if (const auto violating = std::ranges::find(senders, found.sender); violating != senders.end())
    senders.erase(violating);
  std::set<node_id> seeking = shown;
  for (const node_id node : with_faults)
    if (shown.size() < most_lanes / 2)
      shown.insert(node);
  for (const node_id sender : senders) {
    const auto heard_it = [&](node_id k) {
      return k == sender || std::ranges::binary_search(graph.listeners_of(sender), k);
    };
    if (shown.size() < most_lanes && std::erase_if(seeking, heard_it) != 0) {
      shown.insert(sender);
      seeking.insert(sender);
    }
  }
  return shown;
}

} // namespace

lane::stay lane::stay_at(duration now, const timing& time) const {
  const auto next = std::ranges::upper_bound(strides, now, {}, &stride::first);
  const stride& current = *std::prev(next);
  const ticks done = std::min((now - current.first) / current.period, current.count - 1);
  const ticks position = current.position + done;
  const ticks clk = position % time.k0;
  ticks part_ends = time.k0;
  if (clk < time.guard)
    part_ends = time.guard;
  else if (clk < time.k0 - time.tail)
    part_ends = time.k0 - time.tail;
  if (const ticks leaving = done + part_ends - clk; leaving < current.count)
    return {position, current.first + leaving * current.period};
  return {position, next == strides.end() ? INT64_MAX : next->first};
}

violation_lanes lanes_of(const trace& run) {
  const topology& graph = run.config.graph();
  // Each lane goes back by at most a frame, in which each node sends once.
  std::deque<node_id> senders;
  std::vector<node_id> with_faults;
  const replay_result last = replay(run, [&](const trace::step& taken, auto /*nodes*/) {
    if (taken.is_send())
      senders.push_back(taken.node);
    if (taken.fails)
      with_faults.push_back(taken.node);
    with_faults.insert(with_faults.end(), taken.lost.begin(), taken.lost.end());
    if (senders.size() > most_lanes * graph.size())
      senders.pop_front();
  });
  std::ranges::reverse(with_faults);
  violation_lanes result{.found = last.found.value(), .end = last.end};
  for (const node_id node : nodes_to_show(std::move(senders), graph, result.found, with_faults))
    result.lanes.push_back({node});

  std::vector<bool> had_heard(graph.size());
  replay(run, [&](const trace::step& taken, std::span<const node_state> nodes) {
    for (lane& each : result.lanes) {
      const node_state& now = nodes[each.node];
      if (taken.is_lost_by(each.node)) {
        each.misses.push_back(taken.time);
      } else if (taken.node == each.node && taken.fails) {
        each.fails = taken.time;
      } else if (taken.node == each.node && taken.is_send()) {
        each.sends.push_back(taken.time);
      } else if (taken.node == each.node) {
        const ticks after_first = taken.count - 1;
        each.strides.push_back({.first = taken.time - after_first * taken.period,
                                .period = taken.period,
                                .count = taken.count,
                                .position = now.slots * run.config.time.k0 + now.clk - after_first});
        if (had_heard[each.node])
          each.resynchronisations.push_back(each.strides.back().first);
      }
      had_heard[each.node] = now.heard;
    }
  });
  return result;
}

} // namespace tdmacheck::gmac
