#include "protocols/tsch/offsets/game.hpp"

#include <cassert>

namespace tdmacheck::tsch {
namespace {

std::uint64_t key_of(node_id leader, node_id follower) {
  constexpr unsigned bits_of_a_node = 32;
  return (std::uint64_t{leader} << bits_of_a_node) | follower;
}

/// Adds the choice of any number of clamped corrections, each of which gives a period of lead. Taking 1, 2, 4
/// and so on or leaving them makes every number.
void allow_renewals(regret& shortfall, slots period, wide cost, slots least_lead) {
  constexpr std::size_t most_pieces = 100'000;
  assert(cost >= 0);
  const slots useful_lead = shortfall.pieces().back().first - least_lead;
  for (std::int64_t count = 1; count == 1 || (count - 1) * period < useful_lead; count *= 2) {
    if (const std::optional<wide> worst = shortfall.at(least_lead); worst && count * cost >= *worst)
      return;
    shortfall.lower_to(shortfall.before(count * period, count * cost));
    shortfall.keep_from(least_lead);
    if (shortfall.pieces().size() > most_pieces)
      throw limit_reached("with this clamp the periods differ too much for an exact answer");
  }
}

} // namespace

// The token that is later in the order moves, so that a node which both pass has both on it at once. There
// the leader goes first.
bool game::leader_moves(position now) const {
  return ideal_.nodes[now.leader].rank >= ideal_.nodes[now.follower].rank;
}

std::vector<game::move> game::moves_from(position now) const {
  const bool is_leaders = leader_moves(now);
  const node_id from = is_leaders ? now.leader : now.follower;
  const auto way_of = [&](node_id node) -> const ideal_way& {
    return is_leaders ? ideal_.nodes[node].leading : ideal_.nodes[node].following;
  };
  const wide best = way_of(way_of(from).next).gain;
  std::vector<move> moves;
  for (const node_id source : ideal_.config.net->sources[from]) {
    position next = now;
    (is_leaders ? next.leader : next.follower) = source;
    moves.push_back({.next = next, .cost = best - way_of(source).gain});
  }
  // Among equals, a move that keeps the tokens apart is more likely to leave no regret.
  std::ranges::sort(moves, std::greater{}, [&](const move& each) {
    return std::pair(each.cost, ideal_.lead_that_suffices(each.next.leader, each.next.follower));
  });
  return moves;
}

slots game::least_lead_after(position now, slots lead) const {
  if (!leader_moves(now))
    return lead + ideal_.config.clocks[now.follower].period;
  const slots left = lead - ideal_.nodes[now.leader].leader_stay;
  // On a node that they share, the leader must be gone when the follower comes.
  return now.leader == now.follower ? std::max<slots>(left, 0) : left;
}

std::optional<regret> game::known(position now, slots least_lead) const {
  if (least_lead >= ideal_.lead_that_suffices(now.leader, now.follower))
    return regret::none_from(least_lead);
  const auto found = solved_.find(key_of(now.leader, now.follower));
  if (found == solved_.end())
    return std::nullopt;
  // On one node there is no regret below a lead of 0: the other token would then be the leader.
  const bool is_complete = now.leader == now.follower;
  if (!is_complete && found->second.least_lead > least_lead)
    return std::nullopt;
  regret part = found->second.shortfall;
  part.keep_from(least_lead);
  return part;
}

regret game::regret_before(position now, const move& step, regret after, slots least_lead) const {
  if (leader_moves(now)) {
    const ideals::of_node& node = ideal_.nodes[now.leader];
    after =
        after.with_lead_for_sale(node.leader_stay - 1, node.leader_gain).before(-node.leader_stay, step.cost);
    after.keep_from(least_lead);
    return after;
  }
  const slots period = ideal_.config.clocks[now.follower].period;
  after = after.before(period, step.cost);
  if (const std::optional<wide> cost = ideal_.nodes[now.follower].renewal_cost)
    allow_renewals(after, period, *cost, least_lead);
  return after;
}

game::open_position game::opened(position now, slots least_lead) const {
  regret shortfall = regret::none_from(ideal_.lead_that_suffices(now.leader, now.follower));
  if (now.leader == now.follower) {
    // Tokens that arrive together have met, and forgo all the rest.
    const ideals::of_node& node = ideal_.nodes[now.leader];
    shortfall.lower_to(
        regret({.first = 0, .last = 0, .value = node.leading.gain + node.following.gain, .fall = 0}));
    least_lead = 0;
  }
  return {.at = now,
          .so_far = {.least_lead = least_lead, .shortfall = std::move(shortfall)},
          .untried = moves_from(now)};
}

// Depth first, with a stack of its own since a way may have a million nodes. Regret is never negative and
// falls with the lead, so a move that costs as much as the worst regret so far is not worth trying.
void game::solve(position start) {
  constexpr std::uint64_t steps_between_checks = 4096;
  if (known(start, 0))
    return;
  std::vector<open_position> open{opened(start, 0)};
  while (!open.empty()) {
    if (++steps_ % steps_between_checks == 0)
      limits_.check();
    open_position& top = open.back();
    const slots least_lead = top.so_far.least_lead;
    // With a lead of 0 on one node they can only meet.
    const slots least_to_move = top.at.leader == top.at.follower ? 1 : least_lead;
    const std::optional<wide> worst = top.so_far.shortfall.at(least_to_move);
    if (top.untried.empty() || (worst && top.untried.back().cost >= *worst)) {
      solved_.insert_or_assign(key_of(top.at.leader, top.at.follower), std::move(top.so_far));
      open.pop_back();
      continue;
    }
    const move step = top.untried.back();
    const slots next_lead = least_lead_after(top.at, least_lead);
    if (std::optional<regret> after = known(step.next, next_lead)) {
      top.so_far.shortfall.lower_to(regret_before(top.at, step, std::move(*after), least_lead));
      top.untried.pop_back();
    } else {
      open.push_back(opened(step.next, next_lead));
    }
  }
}

game::outcome game::best_start(link ends) {
  const auto ideal_of = [&](position start) {
    return ideal_.nodes[start.leader].leading.gain + ideal_.nodes[start.follower].following.gain;
  };
  const auto promise_of = [&](position start) {
    return std::pair(ideal_of(start), -ideal_.lead_that_suffices(start.leader, start.follower));
  };
  std::array<position, 2> starts{position{ends.first, ends.second}, position{ends.second, ends.first}};
  std::ranges::sort(starts, std::greater{}, promise_of);
  std::optional<outcome> best;
  for (const position start : starts) {
    if (best && best->offset >= ideal_of(start))
      break;
    solve(start);
    const std::optional<wide> shortfall = known(start, 0).value().at(0);
    if (shortfall && (!best || ideal_of(start) - *shortfall > best->offset))
      best = {.start = start, .offset = ideal_of(start) - *shortfall};
  }
  // Of any two ways, the one with fewer moves to the first shared node can lead.
  return best.value();
}

std::optional<wide> game::widest_offset(link ends) {
  if (ideal_.nodes[ends.first].runaway || ideal_.nodes[ends.second].runaway)
    return std::nullopt;
  return best_start(ends).offset;
}

/// The stay after which the regret `after` comes to `wanted` in all.
stay game::stay_for(position now, slots lead, const regret& after, wide wanted) const {
  if (leader_moves(now)) {
    const ideals::of_node& node = ideal_.nodes[now.leader];
    const slots least = lead - node.leader_stay;
    for (const regret::piece& each : after.pieces())
      for (const slots end : {each.first, each.last}) {
        const slots left = std::clamp(end, least, lead - 1);
        if (after.at(left) == wanted - wide{node.leader_gain} * (left - least))
          return {.node = now.leader, .length = lead - left};
      }
  } else {
    const slots period = ideal_.config.clocks[now.follower].period;
    const wide cost = ideal_.nodes[now.follower].renewal_cost.value_or(0);
    for (const regret::piece& each : after.pieces()) {
      const wide fewest = ceil_div(each.first - lead, period) - 1;
      const wide most = each.last == regret::endless ? fewest : floor_div(each.last - lead, period) - 1;
      for (const wide count : {wide{0}, fewest, most}) {
        const auto length = static_cast<slots>((count + 1) * period);
        const bool is_allowed = count == 0 || (count > 0 && ideal_.config.clamp);
        if (is_allowed && after.at(lead + length) == wanted - count * cost)
          return {.node = now.follower, .length = length, .clamped = static_cast<std::int64_t>(count)};
      }
    }
  }
  throw std::logic_error("no stay gives the regret that was computed");
}

chase game::worst_chase(link ends) {
  const configuration& config = ideal_.config;
  position now = best_start(ends).start;
  slots lead = 0;
  chase found{.leader = {}, .follower = {}, .meeting = config.net->root};
  while (lead < ideal_.lead_that_suffices(now.leader, now.follower)) {
    if (now.leader == now.follower && lead == 0) {
      found.meeting = now.leader;
      return found;
    }
    const wide wanted = known(now, lead).value().at(lead).value();
    const std::vector<move> moves = moves_from(now);
    const slots next_lead = least_lead_after(now, lead);
    const auto step = std::ranges::find_if(moves, [&](const move& each) {
      const std::optional<regret> after = known(each.next, next_lead);
      return after && regret_before(now, each, *after, lead).at(lead) == wanted;
    });
    if (step == moves.end())
      throw std::logic_error("no move gives the regret that was computed");
    const stay made = stay_for(now, lead, known(step->next, next_lead).value(), wanted - step->cost);
    (leader_moves(now) ? found.leader : found.follower).push_back(made);
    lead += leader_moves(now) ? -made.length : made.length;
    now = step->next;
  }
  for (node_id node = now.leader; node != found.meeting; node = ideal_.nodes[node].leading.next)
    found.leader.push_back({.node = node, .length = ideal_.nodes[node].leader_stay});
  for (node_id node = now.follower; node != found.meeting; node = ideal_.nodes[node].following.next)
    found.follower.push_back({.node = node, .length = config.clocks[node].period});
  return found;
}

} // namespace tdmacheck::tsch
