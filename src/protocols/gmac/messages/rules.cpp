#include "protocols/gmac/messages/rules.hpp"

#include <cassert>

namespace tdmacheck::gmac::lineage {

using action = move::action;

std::uint64_t position::key() const {
  constexpr unsigned reception_bits = 26;
  constexpr unsigned loss_bits = 10;
  static_assert(2 * network::max_links + network::max_nodes < (1 << reception_bits));
  static_assert(max_losses < (1 << loss_bits));
  std::uint64_t bits = awaits[leader];
  bits = (bits << reception_bits) | awaits[other(leader)];
  bits = (bits << loss_bits) | losses_left;
  bits = (bits << 1U) | std::uint64_t{is_down};
  return (bits << 1U) | std::uint64_t{has_idled};
}

move rules::opening(reception_id about, std::int64_t losses) const {
  const reception& heard = receptions_[about];
  assert(!heard.is_own() && 0 <= losses && losses <= max_losses);
  assert(failed != heard.sender && failed != heard.listener);
  move step{.next = {.awaits = {receptions_.before_sending(heard.sender), heard.previous},
                     .is_down = failed.has_value(),
                     .losses_left = static_cast<std::uint16_t>(losses)}};
  walk_back(step, heard.at);
  return step;
}

// While the tokens stand still, the slow one's clock takes max for each tick and the fast one's min.
void rules::walk_back(move& step, slot from) const {
  position& next = step.next;
  const reception& first = receptions_[next.awaits[0]];
  const reception& second = receptions_[next.awaits[1]];
  const slot to_first = receptions_.slots_back(from, first.at);
  const slot to_second = receptions_.slots_back(from, second.at);
  const bool second_leads = std::pair(to_second, next.awaits[1]) < std::pair(to_first, next.awaits[0]);
  next.leader = second_leads ? 1 : 0;
  step.slots = std::min(to_first, to_second);
  const std::array clocks{time_.of(first.listener), time_.of(second.listener)};
  for (const token fast : both_tokens)
    step.gain[fast] += wide{step.slots} * time_.k0 * (clocks[other(fast)].max - clocks[fast].min);
}

void rules::add_moves(const position& from, std::vector<move>& out) const {
  const auto hears_failed_node = [&](token which) {
    const reception& next = receptions_[from.awaits[which]];
    return next.at == slot_of(from) && next.sender == failed;
  };
  add_choices(from, false, out);
  if (from.is_down && std::ranges::any_of(both_tokens, hears_failed_node))
    add_choices(from, true, out);
}

void rules::add_choices(const position& from, bool failed_node_is_silent, std::vector<move>& out) const {
  std::array<action, 2> usual{};
  std::array<bool, 2> may_miss{};
  bool comes_alive = false;
  for (const token which : both_tokens) {
    const reception& next = receptions_[from.awaits[which]];
    if (next.at != slot_of(from) || next.is_own())
      continue;
    if (failed_node_is_silent && next.sender == failed) {
      usual[which] = action::is_not_sent;
      continue;
    }
    usual[which] = action::hears;
    may_miss[which] = next.is_weak || from.losses_left > 0;
    comes_alive = comes_alive || (from.is_down && next.sender == failed);
  }
  add_move(from, usual, comes_alive, out);
  if (may_miss[0])
    add_move(from, {action::misses, usual[1]}, comes_alive, out);
  if (may_miss[1])
    add_move(from, {usual[0], action::misses}, comes_alive, out);
  if (may_miss[0] && may_miss[1])
    add_move(from, {action::misses, action::misses}, comes_alive, out);
}

void rules::add_move(const position& from, std::array<action, 2> does, bool comes_alive,
                     std::vector<move>& out) const {
  const slot now = slot_of(from);
  move step{.does = does, .next = from};
  position& next = step.next;
  next.is_down = from.is_down && !comes_alive;
  bool is_quiet = !comes_alive;
  for (const token which : both_tokens) {
    const reception& due = receptions_[from.awaits[which]];
    if (does[which] == action::hears) {
      // The first tick after a message may come at once, which saves the fast token a period.
      step.gain[which] = time_.of(due.listener).min;
      next.awaits[which] = receptions_.before_sending(due.sender);
      is_quiet = false;
    } else if (due.at == now) {
      next.awaits[which] = due.previous;
    }
    if (does[which] == action::misses && !due.is_weak) {
      if (next.losses_left == 0)
        return;
      --next.losses_left;
      is_quiet = false;
    }
  }
  if (node_of(next, 0) == node_of(next, 1)) {
    step.ends = move::result::meets;
    out.push_back(step);
    return;
  }
  walk_back(step, now);
  // Perfect clocks that hear nothing stay in step. After a whole frame of that nothing new can happen, so the
  // walk ends, and every cycle that remains lets two nodes drift apart.
  const bool idles =
      is_quiet && time_.of(node_of(next, 0)).is_perfect() && time_.of(node_of(next, 1)).is_perfect();
  const bool leaves_frame = step.slots > now;
  if (idles && leaves_frame && from.has_idled)
    step.ends = move::result::reaches_start;
  next.has_idled = idles && (leaves_frame || from.has_idled);
  out.push_back(step);
}

} // namespace tdmacheck::gmac::lineage
