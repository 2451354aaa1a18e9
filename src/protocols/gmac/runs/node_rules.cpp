#include "protocols/gmac/runs/node_rules.hpp"

#include <algorithm>

namespace tdmacheck::gmac {

rejection node_rules::apply(const trace::step& s) {
  if (nodes[s.node].failed)
    return fmt::format("node {} has failed", graph_.names[s.node]);
  if (s.is_ticking())
    return tick_repeatedly(s);
  return s.fails ? fail(s.node, s.time) : start_message(s);
}

rejection node_rules::overdue(node_id node, duration now) const {
  const duration max = time_.of(node).max;
  if (nodes[node].failed || now - nodes[node].last_tick <= max)
    return std::nullopt;
  return fmt::format("node {} last ticked at {}, more than max = {} before {}", graph_.names[node],
                     nodes[node].last_tick, max, now);
}

rejection node_rules::fail(node_id node, duration now) {
  if (!allowed_.failure || used_.failure)
    return fmt::format("node {} fails, but failures is {}", graph_.names[node], allowed_.failure ? 1 : 0);
  if (rejection late = overdue(node, now))
    return late;
  used_.failure = true;
  nodes[node].failed = true;
  if (nodes[node].mode == radio::go_send)
    --about_to_send_;
  nodes[node].mode = radio::wait;
  return std::nullopt;
}

rejection node_rules::count_losses(const trace::step& s) {
  for (const node_id listener : s.lost) {
    const arc missed{.sender = s.node, .listener = listener};
    if (!graph_.has(missed))
      return fmt::format("node {} cannot miss the message, since it is no listener of node {}",
                         graph_.names[listener], graph_.names[s.node]);
    if (!graph_.is_weak(missed) && ++used_.losses > allowed_.losses)
      return fmt::format("node {} misses a message, which is one more than losses = {} allows",
                         graph_.names[listener], allowed_.losses);
  }
  return std::nullopt;
}

rejection node_rules::hear(node_id node, duration now) {
  node_state& state = nodes[node];
  state.heard |= slot_of(state) < time_.active;
  state.last_message = now;
  return overdue(node, now);
}

rejection node_rules::start_message(const trace::step& s) {
  const node_id sender = s.node;
  if (nodes[sender].mode != radio::go_send)
    return fmt::format("node {} is not at the end of its guard", graph_.names[sender]);
  nodes[sender].mode = radio::sending;
  --about_to_send_;
  if (rejection why = count_losses(s))
    return why;
  for (const node_id listener : graph_.listeners_of(sender)) {
    if (s.is_lost_by(listener))
      continue;
    if (rejection late = hear(listener, s.time))
      return late;
  }
  return hear(sender, s.time);
}

/// How many of the node's next ticks do nothing but count.
ticks node_rules::quiet_ticks(const node_state& state, slot own_slot) const {
  if (state.heard)
    return 0;
  if (state.mode == radio::sending)
    return std::max<ticks>(time_.k0 - time_.tail - 1 - state.clk, 0);
  return modulo((own_slot - slot_of(state)) * time_.k0 + time_.guard - 1 - state.clk, time_.frame * time_.k0);
}

/// Takes the quiet ticks at once and then one more, but at most `most` in all, and says how many that were.
ticks node_rules::advance(node_state& state, slot own_slot, ticks most) const {
  const ticks skipped = std::min(quiet_ticks(state, own_slot), most - 1);
  if (skipped != 0) {
    state.slots += (state.clk + skipped) / time_.k0;
    state.clk = (state.clk + skipped) % time_.k0;
  }
  const bool ends_slot = state.clk == time_.k0 - 1;
  if (state.mode == radio::wait && ends_slot)
    ++state.slots;
  else if (state.mode == radio::wait && state.clk == time_.guard - 1 && slot_of(state) == own_slot)
    state.mode = radio::go_send;
  else if (state.mode == radio::sending && state.clk == time_.k0 - time_.tail - 1)
    state.mode = radio::wait;
  if (state.heard)
    state.clk = time_.guard + 1;
  else
    state.clk = ends_slot ? 0 : state.clk + 1;
  state.heard = false;
  return skipped + 1;
}

ticks node_rules::ticks_until_message(node_id node) const {
  node_state state = nodes[node];
  ticks count = 0;
  while (state.mode != radio::go_send)
    count += advance(state, tsn_[node], max_frame_ticks);
  return count;
}

rejection node_rules::tick_repeatedly(const trace::step& s) {
  node_state& state = nodes[s.node];
  if (s.count < 0)
    return "a step needs at least one tick";
  if (const auto [min, max] = time_.of(s.node); s.period < min || s.period > max)
    return fmt::format("the period {} is outside [min, max] = [{}, {}]", s.period, min, max);
  if (state.last_tick + wide{s.count} * s.period != s.time)
    return fmt::format("{} ticks of {} after time {} do not end at {}", s.count, s.period, state.last_tick,
                       s.time);
  if (state.last_tick + s.period < state.last_message)
    return fmt::format("its first tick falls before the message at {}, which is an earlier step",
                       state.last_message);
  state.last_tick = s.time;
  for (ticks left = s.count; left > 0; left -= advance(state, tsn_[s.node], left))
    if (state.mode == radio::go_send)
      return fmt::format("node {} ticks past the end of its guard without sending", graph_.names[s.node]);
  if (state.mode == radio::go_send)
    ++about_to_send_;
  return std::nullopt;
}

std::optional<violation> node_rules::find_violation() const {
  for (node_id sender = 0; sender < graph_.size(); ++sender) {
    if (nodes[sender].mode != radio::sending)
      continue;
    for (const node_id listener : graph_.listeners_of(sender))
      if (!nodes[listener].failed && slot_of(nodes[sender]) != slot_of(nodes[listener]))
        return violation{sender, listener};
  }
  return std::nullopt;
}

} // namespace tdmacheck::gmac
