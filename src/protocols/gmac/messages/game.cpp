#include "protocols/gmac/messages/game.hpp"

#include <cassert>
#include <utility>

namespace tdmacheck::gmac::lineage {
namespace {

constexpr outlook unbounded{.is_bounded = false};

/// Between the tokens' order and the stored one.
outlook turned(outlook value, const position& at) {
  if (at.leader != 0)
    std::swap(value.lead[0], value.lead[1]);
  return value;
}

outlook through(const move& step, outlook beyond) {
  for (const token fast : both_tokens)
    beyond.lead[fast] += step.gain[fast];
  if (beyond.span != outlook::endless)
    beyond.span += step.slots;
  return beyond;
}

void worsen(outlook& worst, const outlook& candidate) {
  for (const token fast : both_tokens)
    worst.lead[fast] = std::max(worst.lead[fast], candidate.lead[fast]);
  worst.span = std::max(worst.span, candidate.span);
  worst.is_bounded = worst.is_bounded && candidate.is_bounded;
}

} // namespace

game::game(const topology& graph, const reception_table& table, const timing& time, const budget& limits)
    : time_(time), limits_(limits), receptions_(table, time.frame), rules_(receptions_, time) {
  // Two perfect clocks that hear nobody stay in step, which a forest would take for a split.
  const bool may_idle = time.min == time.max && !graph.is_symmetric();
  if (!time.mixed && graph.weak_arcs().empty() && !may_idle)
    forest_.emplace(receptions_);
}

void game::let_fail(std::optional<node_id> node) {
  if (std::exchange(rules_.failed, node) != node)
    with_node_down_.reset();
}

void game::allow(std::uint64_t positions) {
  if (!open_.empty()) {
    open_.clear();
    untried_.clear();
    intact_.reset();
    with_node_down_.reset();
  }
  most_positions_ = positions_ + positions;
}

void game::spend() {
  constexpr std::uint64_t positions_between_polls = 1 << 15;
  if (++positions_ > most_positions_)
    throw limit_reached("the two-token game has more positions than its limit");
  if (positions_ % positions_between_polls == 0)
    limits_.check();
}

// With no choice left, the walk follows the forest, and with equal crystals only its length and hops count.
outlook game::along_forest(std::array<node_id, 2> nodes, std::array<message, 2> last, slot now) const {
  const std::optional<fork> common = forest_->fork_of(last[0], last[1]);
  if (!common)
    return unbounded;
  outlook value{.span = now - common->at};
  const wide drift = wide{value.span} * time_.k0 * (time_.max - time_.min);
  for (const token fast : both_tokens) {
    const bool hops_to_last = last[fast].sender != nodes[fast];
    value.lead[fast] = drift + wide{common->hops[fast] + (hops_to_last ? 1 : 0)} * time_.min;
  }
  return value;
}

outlook game::without_faults(const position& now) const {
  const slot at = rules_.slot_of(now);
  return along_forest(
      {rules_.node_of(now, 0), rules_.node_of(now, 1)},
      {receptions_.heard_or_sent(now.awaits[0], at), receptions_.heard_or_sent(now.awaits[1], at)}, at);
}

outlook game::outlook_before(reception_id about, std::int64_t losses) {
  if (!forest_ || losses > 0 || rules_.failed)
    return outlook_of(rules_.opening(about, losses));
  const reception& heard = receptions_[about];
  return along_forest({heard.sender, heard.listener},
                      {message{heard.sender, heard.at}, receptions_.last_before(heard)}, heard.at);
}

/// The move's outlook or, if its position is new, nothing; the position is then open.
std::optional<outlook> game::known_or_opened(const move& step) {
  if (step.ends == move::result::meets)
    return outlook{.lead = step.gain};
  if (step.ends == move::result::reaches_start)
    return outlook{.lead = step.gain, .span = outlook::endless};
  const position& next = step.next;
  if (forest_ && next.losses_left == 0 && !next.is_down)
    return through(step, without_faults(next));

  std::optional<solutions>& table = next.is_down ? with_node_down_ : intact_;
  if (!table)
    table.emplace();
  const auto [entry, is_new] =
      table->numbers.try_emplace(next.key(), static_cast<std::uint32_t>(table->outlooks.size()));
  if (!is_new)
    return through(step, turned(table->outlooks[entry->second], next));
  // A walk that returns to an open position is a cycle, so that is what it finds there.
  open_.push_back({.reached_by = step,
                   .stored = &table->outlooks.emplace_back(unbounded),
                   .moves_below = untried_.size()});
  rules_.add_moves(next, untried_);
  spend();
  return std::nullopt;
}

// A longest path by depth-first search. The graph is made as the search goes and is never stored, which
// Boost.Graph's searches would need. No gain is negative, since every min is at most every max.
outlook game::outlook_of(const move& step) {
  assert(open_.empty());
  std::optional<outlook> found = known_or_opened(step);
  while (!open_.empty()) {
    open_position& top = open_.back();
    if (found)
      worsen(top.worst, *found);
    if (top.worst.is_bounded && untried_.size() > top.moves_below) {
      const move next = untried_.back();
      untried_.pop_back();
      found = known_or_opened(next);
      continue;
    }
    untried_.resize(top.moves_below);
    *top.stored = turned(top.worst, top.reached_by.next);
    found = through(top.reached_by, top.worst);
    open_.pop_back();
  }
  return *found;
}

} // namespace tdmacheck::gmac::lineage
