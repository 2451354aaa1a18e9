#include "protocols/gmac/story/cause.hpp"

#include <cassert>
#include <utility>

namespace tdmacheck::gmac {

using lineage::slip;

void cause_finder::note(const trace::step& taken, std::span<const node_state> after) {
  if (taken.is_send())
    note_message(taken, after);
  else if (taken.is_ticking())
    note_ticks(taken, after[taken.node]);
}

void cause_finder::note_message(const trace::step& taken, std::span<const node_state> after) {
  constexpr std::size_t most_kept = 200'000;
  node& sender = nodes_[taken.node];
  messages_.push_back({.sender = taken.node, .clock = sender.now});
  const message_id id = forgotten_ + messages_.size();
  if (messages_.size() > most_kept) {
    messages_.pop_front();
    ++forgotten_;
  }
  sender.now.follows = id;
  sender.at_sending = sender.now;
  sender.pending.reset();
  for (const node_id listener : config_.graph().listeners_of(taken.node)) {
    if (taken.is_lost_by(listener)) {
      nodes_[listener].last_missed = id;
      ++nodes_[listener].now.misses;
    } else if (after[listener].heard) {
      nodes_[listener].pending = sender.now;
    }
  }
}

void cause_finder::note_ticks(const trace::step& taken, const node_state& after) {
  const timing& time = config_.time;
  node& ticking = nodes_[taken.node];
  ticks whole_periods = taken.count;
  if (ticking.pending) {
    ticking.before_following = std::exchange(ticking.now, *ticking.pending);
    ticking.pending.reset();
    ++ticking.now.hops;
    --whole_periods; // The first began before the message.
  }
  ticking.now.drift += wide{whole_periods} * (time.min + time.max - 2 * taken.period);
  ticking.now.position = after.slots * time.k0 + after.clk;
  ticking.now.time = taken.time;
}

const cause_finder::sent_message& cause_finder::message(message_id id) const {
  assert(id > forgotten_);
  return messages_[id - forgotten_ - 1];
}

std::optional<cause_finder::message_id> cause_finder::fork_of(message_id first, message_id second) const {
  while (std::min(first, second) > forgotten_) {
    if (first == second)
      return first;
    message_id& later = first > second ? first : second;
    later = message(later).clock.follows;
  }
  return std::nullopt;
}

const cause_finder::reading& cause_finder::when_it_began(violation found) const {
  const node& neighbour = nodes_[found.neighbour];
  if (neighbour.now.follows == nodes_[found.sender].at_sending.follows)
    return neighbour.before_following;
  return neighbour.now;
}

slip cause_finder::slip_of(violation found) const {
  const timing& time = config_.time;
  const reading& sent = nodes_[found.sender].at_sending;
  const node& neighbour = nodes_[found.neighbour];
  const reading& listening = when_it_began(found);
  const ticks slot_begins = sent.position - time.guard;
  if (listening.position < slot_begins)
    return slip::late;
  if (neighbour.last_missed == sent.follows && listening.time > sent.time)
    return slip::lost_tail;
  if (listening.position >= slot_begins + time.k0 - 1)
    return slip::early;
  return slip::tail;
}

cause cause_finder::cause_of(violation found) const {
  const timing& time = config_.time;
  const node& sender = nodes_[found.sender];
  const slip kind = slip_of(found);
  // A message sets the clock that hears it, so a gap at its beginning does not last.
  const bool is_at_beginning = kind == slip::late || kind == slip::early;
  reading ahead = is_at_beginning ? when_it_began(found) : nodes_[found.neighbour].now;
  reading behind = is_at_beginning ? sender.at_sending : sender.now;
  link ends{found.neighbour, found.sender};
  if (kind == slip::late) {
    std::swap(ahead, behind);
    std::swap(ends.first, ends.second);
  }

  const wide lead_in_halves =
      wide{ahead.position - behind.position} * (time.min + time.max) - 2 * wide{ahead.time - behind.time};
  cause result{.kind = kind,
               .sent = sender.at_sending.time,
               .ahead = ends.first,
               .behind = ends.second,
               .gap = lineage::in_ticks(lead_in_halves, time) / 2,
               .drift = lineage::in_ticks(ahead.drift - behind.drift, time) / 2};
  reading shared;
  if (const std::optional<message_id> fork = fork_of(ahead.follows, behind.follows)) {
    shared = message(*fork).clock;
    result.fork = message(*fork).sender;
    result.since = shared.time;
  } else if (forgotten_ != 0) {
    result.since = messages_.front().clock.time;
  }
  result.hops_ahead = ahead.hops - shared.hops;
  result.hops_behind = behind.hops - shared.hops;
  result.misses = ahead.misses + behind.misses - 2 * shared.misses;
  return result;
}

} // namespace tdmacheck::gmac
