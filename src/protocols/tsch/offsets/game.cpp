#include "protocols/tsch/offsets/game.hpp"

#include <cassert>

namespace tdmacheck::tsch {
namespace {

constexpr wide no_cap = wide{1} << 124U;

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

game::game(const configuration& config, const budget& limits)
    : ideal_(config), limits_(limits),
      is_tree_(std::ranges::all_of(config.net->sources, [](const auto& each) { return each.size() <= 1; })) {}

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

std::optional<game::solution> game::known(position now, scope asked) const {
  scope exact{.least_lead = asked.least_lead, .cap = no_cap};
  if (asked.least_lead >= ideal_.lead_that_suffices(now.leader, now.follower))
    return solution{.exact = exact, .shortfall = regret::none_from(asked.least_lead)};
  const auto number = numbers_.find({now.leader, now.follower});
  if (number == numbers_.end())
    return std::nullopt;
  const solved_position& found = solved_[number->second];
  if (found.asked.least_lead > asked.least_lead)
    return std::nullopt;
  // A cap that has cut nothing off is no reason to solve the position again when a higher one is asked for.
  // Where many ways are equally good, that is the usual case.
  const wide cap = std::max(found.asked.cap, found.complete_below);
  if (found.shortfall.at(asked.least_lead).value_or(no_cap) > cap)
    exact.cap = cap;
  if (exact.cap < asked.cap)
    return std::nullopt;
  regret part = found.shortfall;
  part.keep_from(asked.least_lead);
  if (const std::optional<wide> forgotten = part.keep_below(asked.cap))
    exact.cap = std::min(exact.cap, *forgotten);
  return solution{.exact = exact, .shortfall = std::move(part)};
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

game::open_position game::opened(position now, scope asked) const {
  if (const auto number = numbers_.find({now.leader, now.follower}); number != numbers_.end()) {
    const scope before = solved_[number->second].asked;
    asked = {.least_lead = std::min(asked.least_lead, before.least_lead),
             .cap = std::max(asked.cap, before.cap)};
  }
  regret shortfall = regret::none_from(ideal_.lead_that_suffices(now.leader, now.follower));
  if (now.leader == now.follower) {
    // Tokens that arrive together have met, and forgo all the rest. With less lead the other is the leader.
    const ideals::of_node& node = ideal_.nodes[now.leader];
    shortfall.lower_to(
        regret({.first = 0, .last = 0, .value = node.leading.gain + node.following.gain, .fall = 0}));
    asked.least_lead = -regret::endless / 2;
  }
  return {.at = now,
          .so_far = {.asked = asked, .shortfall = std::move(shortfall), .complete_below = no_cap},
          .untried = moves_from(now)};
}

void game::close(open_position finished) {
  if (wide& complete_below = finished.so_far.complete_below; !finished.untried.empty())
    complete_below = std::min(complete_below, finished.untried.back().cost);
  const auto [number, is_new] =
      numbers_.try_emplace({finished.at.leader, finished.at.follower}, solved_.size());
  if (is_new)
    solved_.emplace_back();
  solved_[number->second] = std::move(finished.so_far);
}

// Depth first, with a stack of its own since a way may have a million nodes. Regret is never negative and
// falls with the lead, so what follows a move matters only below the worst regret so far, less its cost.
regret game::solve(position start, scope asked) {
  constexpr std::uint64_t steps_between_checks = 4096;
  if (std::optional<solution> answer = known(start, asked))
    return std::move(answer->shortfall);
  std::vector<open_position> open{opened(start, asked)};
  while (!open.empty()) {
    if (++steps_ % steps_between_checks == 0)
      limits_.check();
    open_position& top = open.back();
    const slots least_lead = top.at.leader == top.at.follower ? 1 : top.so_far.asked.least_lead;
    const wide cap = std::min(top.so_far.asked.cap, top.so_far.shortfall.at(least_lead).value_or(no_cap));
    if (top.untried.empty() || top.untried.back().cost >= cap) {
      close(std::move(top));
      open.pop_back();
      continue;
    }
    const move step = top.untried.back();
    const scope next{.least_lead = least_lead_after(top.at, least_lead), .cap = cap - step.cost};
    if (std::optional<solution> after = known(step.next, next)) {
      top.so_far.complete_below = std::min(top.so_far.complete_below, step.cost + after->exact.cap);
      top.so_far.shortfall.lower_to(regret_before(top.at, step, std::move(after->shortfall), least_lead));
      top.untried.pop_back();
    } else {
      open.push_back(opened(step.next, next));
    }
  }
  return known(start, asked).value().shortfall;
}

wide game::ideal_of(position start) const {
  return ideal_.nodes[start.leader].leading.gain + ideal_.nodes[start.follower].following.gain;
}

bool game::runs_away(link ends) const {
  return ideal_.nodes[ends.first].runaway || ideal_.nodes[ends.second].runaway;
}

// The regret is usually small, and proving that a large one cannot be avoided means trying many ways. So the
// cap starts low, and is raised until one of the two tokens stays below it as the leader. In a tree there is
// only one way.
game::outcome game::best_start(link ends) {
  constexpr int raising = 8;
  const auto promise_of = [&](position start) {
    return std::pair(ideal_of(start), -ideal_.lead_that_suffices(start.leader, start.follower));
  };
  std::array<position, 2> starts{position{ends.first, ends.second}, position{ends.second, ends.first}};
  std::ranges::sort(starts, std::greater{}, promise_of);
  std::optional<outcome> best;
  for (wide cap = is_tree_ ? ideal_of(starts[0]) + 1 : 1; !best; cap *= raising) {
    // Of any two ways, the one with fewer moves to the first shared node can lead, and gains at least 0.
    assert(cap / raising <= ideal_of(starts[0]));
    wide to_beat = ideal_of(starts[0]) - cap;
    for (const position start : starts) {
      const wide allowed = ideal_of(start) - to_beat;
      if (allowed <= 0)
        break;
      const std::optional<wide> shortfall = solve(start, {.least_lead = 0, .cap = allowed}).at(0);
      if (!shortfall || *shortfall >= allowed)
        continue;
      to_beat = ideal_of(start) - *shortfall;
      best = {.start = start, .offset = to_beat, .shortfall = *shortfall};
    }
  }
  return *best;
}

std::optional<wide> game::widest_offset(link ends) {
  if (runs_away(ends))
    return std::nullopt;
  return best_start(ends).offset;
}

bool game::fits(link ends, duration window) {
  if (runs_away(ends))
    return false;
  const wide ideal = std::max(ideal_of({ends.first, ends.second}), ideal_of({ends.second, ends.first}));
  return ideal <= window || best_start(ends).offset <= window;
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
  const outcome best = best_start(ends);
  position now = best.start;
  wide wanted = best.shortfall;
  slots lead = 0;
  chase found{.leader = {}, .follower = {}, .meeting = config.net->root};
  while (lead < ideal_.lead_that_suffices(now.leader, now.follower)) {
    if (now.leader == now.follower && lead == 0) {
      found.meeting = now.leader;
      return found;
    }
    const std::vector<move> moves = moves_from(now);
    regret after;
    const auto step = std::find_if(moves.rbegin(), moves.rend(), [&](const move& each) {
      after = solve(each.next, {.least_lead = least_lead_after(now, lead), .cap = wanted - each.cost + 1});
      return regret_before(now, each, after, lead).at(lead) == wanted;
    });
    if (step == moves.rend())
      throw std::logic_error("no move gives the regret that was computed");
    const stay made = stay_for(now, lead, after, wanted - step->cost);
    (leader_moves(now) ? found.leader : found.follower).push_back(made);
    lead += leader_moves(now) ? -made.length : made.length;
    wanted = after.at(lead).value();
    now = step->next;
  }
  for (node_id node = now.leader; node != found.meeting; node = ideal_.nodes[node].leading.next)
    found.leader.push_back({.node = node, .length = ideal_.nodes[node].leader_stay});
  for (node_id node = now.follower; node != found.meeting; node = ideal_.nodes[node].following.next)
    found.follower.push_back({.node = node, .length = config.clocks[node].period});
  return found;
}

} // namespace tdmacheck::tsch
