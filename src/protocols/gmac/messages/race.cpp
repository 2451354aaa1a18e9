#include "protocols/gmac/messages/race.hpp"

#include <algorithm>
#include <cassert>
#include <unordered_map>

namespace tdmacheck::gmac::lineage {
namespace {

/// The tick of the message's slot at which a token's lineage ends.
ticks last_tick_of(token which, slip kind, const timing& time) {
  const bool is_about_end = kind == slip::tail || kind == slip::lost_tail;
  if (which == of_sender)
    return is_about_end ? time.k0 - time.tail : time.guard;
  if (is_about_end)
    return time.k0;
  return kind == slip::late ? 0 : time.k0 - 1;
}

void add_legs(race& out, const walk& path, token which, const timing& time) {
  const bool fast = which == fast_token(out.kind);
  node_id node = which == of_sender ? path.sent.sender : path.listener;
  // Ticks are counted on across slots, and a message begins at the tick `guard` of its slot.
  ticks end = path.sent.at * time.k0 + last_tick_of(which, out.kind, time);
  for (const message heard : path.heard[which]) {
    const ticks begin = heard.at * time.k0 + time.guard;
    out.legs.push_back({.node = node, .fast = fast, .own = false, .count = end - begin, .from = heard.at});
    node = heard.sender;
    end = begin;
  }
  assert(!path.origin || path.origin->sender == node);
  const ticks begin = path.origin ? path.origin->at * time.k0 + time.guard : 0;
  if (end > begin)
    out.legs.push_back({.node = node,
                        .fast = fast,
                        .own = true,
                        .count = end - begin,
                        .from = path.origin ? path.origin->at : race::start_of_time});
}

/// The ticks around a message at `heard`, for a node that is free to choose. A fast one wants to tick just
/// after the message, and a slow one just before it.
leg_times wished_for(const race::leg& leg, wide heard, periods clock) {
  if (!leg.fast)
    return {.heard = heard, .before = heard, .after = heard + clock.max};
  if (leg.own)
    return {.heard = heard, .before = heard, .after = heard + clock.min};
  return {.heard = heard, .before = heard - clock.max, .after = heard};
}

/// The nearest to that for a node that ticked at `since`.
leg_times nearest_possible(const race::leg& leg, wide heard, periods clock, wide since) {
  assert(since <= heard);
  if (!leg.fast) {
    const wide before = std::min(heard, since + (heard - since) / clock.min * clock.max);
    return {.heard = heard, .before = before, .after = before + clock.max};
  }
  const wide count = std::max<wide>(ceil_div(heard - since, clock.max), 1);
  const wide after = std::max(heard, since + count * clock.min);
  return {
      .heard = heard, .before = std::max(since + (count - 1) * clock.min, after - clock.max), .after = after};
}

/// What is fixed about the clocks so far.
class pinned_clocks {
public:
  pinned_clocks(const race& r, const timing& time) : time_(time), all_began_at_zero_(!r.origin) {
    if (r.origin)
      note_tick(r.origin->sender, 0);
  }

  void note_tick(node_id node, wide time) {
    last_tick_[node] = time;
    if (time_.of(node).is_perfect())
      perfect_tick_ = time;
  }

  /// A tick that the node's ticks around `now` must follow from.
  [[nodiscard]] std::optional<wide> last_tick(node_id node, wide now) const {
    if (const auto known = last_tick_.find(node); known != last_tick_.end())
      return known->second;
    if (all_began_at_zero_)
      return 0;
    const periods clock = time_.of(node);
    if (!clock.is_perfect() || !perfect_tick_)
      return std::nullopt;
    return *perfect_tick_ + (ceil_div(now - *perfect_tick_, clock.max) - 1) * clock.max;
  }

private:
  const timing& time_;
  bool all_began_at_zero_;
  std::unordered_map<node_id, wide> last_tick_;
  /// Perfect clocks all tick together.
  std::optional<wide> perfect_tick_;
};

} // namespace

walk from_message(const reception& about) {
  walk path{.sent = {about.sender, about.at}, .listener = about.listener};
  path.heard[of_listener].push_back(path.sent);
  path.origin = path.sent;
  return path;
}

race race_for(walk path, slip kind, const timing& time) {
  race result{.origin = path.origin, .legs = {}, .kind = kind, .listener = path.listener};
  add_legs(result, path, of_listener, time);
  add_legs(result, path, of_sender, time);
  std::ranges::stable_sort(result.legs, {}, &race::leg::from);
  result.faults = std::move(path.faults);
  if (kind == slip::lost_tail)
    result.faults.misses.push_back({path.sent, path.listener});
  return result;
}

std::optional<finish> pin(const race& r, const timing& time) {
  pinned_clocks clocks(r, time);
  finish times;
  wide fast_end = 0;
  wide slow_end = 0;
  for (const race::leg& leg : r.legs) {
    wide& lineage = leg.fast ? fast_end : slow_end;
    const periods clock = time.of(leg.node);
    leg_times next = wished_for(leg, lineage, clock);
    if (const std::optional<wide> since = clocks.last_tick(leg.node, lineage); since && !leg.own) {
      if (lineage < *since) // The lineages are a slot apart already, so a link has failed on the way.
        return times;
      next = nearest_possible(leg, lineage, clock, *since);
    }
    next.end = next.after + wide{leg.count - 1} * (leg.fast ? clock.min : clock.max);
    times.push_back(next);
    clocks.note_tick(leg.node, next.end);
    lineage = next.end;
  }
  if (fast_end > slow_end)
    return std::nullopt;
  return times;
}

} // namespace tdmacheck::gmac::lineage
