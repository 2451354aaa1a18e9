#include "explore/reach/history.hpp"

#include "explore/symmetry/representative.hpp"
#include "support/text.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

constexpr std::size_t legs_per_check = 1024;
/// No state has so many moves.
constexpr std::uint32_t first_leap = 1U << 31U;

/// A few leaps can stand for more steps than any machine holds, so that is found out before they are made.
void check_room_for(wide ticks, const budget& limits) try {
  // The step of the run, of its trace and of its replay.
  constexpr wide bytes_per_step = 1024;
  limits.check(static_cast<std::uint64_t>(std::min<wide>(ticks * bytes_per_step, INT64_MAX)));
} catch (const limit_reached& limit) {
  throw limit_reached(fmt::format("a run of at least {} steps was found, but {} before it could be replayed",
                                  with_thousands(static_cast<std::int64_t>(std::min<wide>(ticks, INT64_MAX))),
                                  limit.what()));
}

/// Has the stepper take each tick of a leap, one ticker after the other, to learn who takes part in it.
void add_transitions(std::vector<tick_series>& leap, stepper& steps) {
  for (tick_series& series : leap) {
    const auto is_tick = [&](const stepper::move& m) {
      return steps.participants(m)[0].process == series.owner && awaits(steps.guard(m), series.every);
    };
    for (std::int64_t k = 0; k < series.count; ++k) {
      const std::span<const stepper::move> moves = steps.list_moves();
      if (std::ranges::count_if(moves, is_tick) != 1)
        throw std::logic_error("a tick that was leapt over is not the only one of its clock");
      const stepper::move tick = *std::ranges::find_if(moves, is_tick);
      series.transitions.emplace_back(steps.participants(tick).begin(), steps.participants(tick).end());
      steps.fire(tick);
      steps.state().commit();
    }
  }
}

} // namespace

history::history(const zone::space& zones, const budget& limits)
    : space_(zones), limits_(limits), batches_(sizeof(std::uint32_t), limits),
      arrivals_(sizeof(arrival), limits), last_arrival_(sizeof(std::uint32_t), limits) {}

void history::expanding(state_id state, std::span<const zone_id> zones) {
  const auto append = [&](std::uint32_t word) { *batches_.at<std::uint32_t>(batches_.add()) = word; };
  current_batch_ = batches_.size();
  append(state);
  std::ranges::for_each(zones, append);
  append(arena::none);
}

void history::arrived(state_id target, std::uint32_t move, const symmetry::permutation& chosen) {
  while (last_arrival_.size() <= target)
    *last_arrival_.at<std::uint32_t>(last_arrival_.add()) = arena::none;
  std::uint32_t& last = *last_arrival_.at<std::uint32_t>(target);
  if (last != arena::none && arrivals_.at<arrival>(last)->batch == current_batch_ &&
      arrivals_.at<arrival>(last)->move == move && *arrivals_.at<arrival>(last)->chosen == chosen)
    return;
  const std::uint32_t added = arrivals_.add();
  *arrivals_.at<arrival>(added) = {
      .batch = current_batch_, .move = move, .earlier = last, .chosen = &*permutations_.insert(chosen).first};
  last = added;
}

std::uint32_t history::number_of(std::span<const tick_series> leap) {
  leaps_.emplace_back(leap.begin(), leap.end());
  return first_leap + static_cast<std::uint32_t>(leaps_.size() - 1);
}

leg history::leg_from(stepper& steps, std::span<const zone::dbm> zones, std::uint32_t move) const {
  if (move >= first_leap) {
    leg leap = stay_of(steps);
    leap.ticks = leaps_[move - first_leap];
    return leap;
  }
  const std::span<const stepper::move> moves = steps.list_moves(zones);
  assert(move < moves.size());
  return leg_of(steps, moves[move]);
}

std::vector<std::uint32_t> history::arrivals_at(const path_head& head) const {
  std::vector<std::uint32_t> found;
  for (std::uint32_t k = *last_arrival_.at<std::uint32_t>(head.state); k != arena::none;
       k = arrivals_.at<arrival>(k)->earlier)
    if (k < head.horizon)
      found.push_back(k);
  std::ranges::reverse(found);
  return found;
}

std::vector<zone::dbm> history::zones_of(std::uint32_t batch, const state_store& store) const {
  std::vector<zone::dbm> zones;
  for (std::uint32_t k = batch + 1; *batches_.at<zone_id>(k) != arena::none; ++k)
    zones.emplace_back(space_).unpack(store.matrix(*batches_.at<zone_id>(k)));
  return zones;
}

std::optional<leg> history::step_back(path_head& head, stepper& steps, const state_codec& codec,
                                      const state_store& store) const {
  for (const std::uint32_t candidate : arrivals_at(head)) {
    const arrival& from = *arrivals_.at<arrival>(candidate);
    if (from.batch == arena::none) {
      if (!holds_zero(head.wanted))
        continue;
      head.horizon = candidate;
      return std::nullopt;
    }
    const state_id parent = *batches_.at<state_id>(from.batch);
    codec.decode(store.key_of(parent), steps.state());
    const std::vector<zone::dbm> zones = zones_of(from.batch, store);
    leg step = leg_from(steps, zones, from.move);

    zone::dbm before = symmetry::before_permutation(*from.chosen, head.wanted);
    const auto meets_wanted = [&](const zone::dbm& z) {
      return zone::dbm(before).constrain(constraints_of(z));
    };
    if (!before_move(before, step) || !std::ranges::any_of(zones, meets_wanted))
      continue;
    if (!before_stay(before, step))
      break;
    if (!step.ticks.empty()) {
      for (const tick_series& series : step.ticks)
        head.ticks += series.count;
      check_room_for(head.ticks, limits_);
      add_transitions(step.ticks, steps);
    }
    head = {.state = parent, .wanted = std::move(before), .horizon = candidate, .ticks = head.ticks};
    return step;
  }
  throw std::logic_error("a zone of the search has no predecessor");
}

history::path_head history::head_at(state_id state, const leg& ending) const {
  path_head head{
      .state = state, .wanted = exact_universe(space_.dimension() - 1), .horizon = arrivals_.size()};
  if (!before_move(head.wanted, ending) || !before_stay(head.wanted, ending))
    throw std::logic_error("no valuation can end the search's path");
  return head;
}

std::set<state_key> history::route_to(state_id state, const leg& ending, stepper& steps,
                                      const state_codec& codec, const state_store& store) const {
  std::vector<std::pair<state_id, const symmetry::permutation*>> stops;
  path_head head = head_at(state, ending);
  for (bool has_parent = true; has_parent;) {
    const state_id reached = head.state;
    has_parent = step_back(head, steps, codec, store).has_value();
    stops.emplace_back(reached, arrivals_.at<arrival>(head.horizon)->chosen);
    if (stops.size() % legs_per_check == 0)
      limits_.check();
  }
  std::ranges::reverse(stops);

  std::set<state_key> route;
  model::machine& at = steps.state();
  symmetry::unfolding unfolded(at.memory.size());
  for (const auto& [reached, chosen] : stops) {
    unfolded.follow(*chosen);
    codec.decode(store.key_of(reached), at);
    route.insert(codec.encode(model::machine(steps.net().code, unfolded.real(at.memory))));
  }
  return route;
}

std::vector<leg> history::path_to(state_id state, leg ending, stepper& steps, const state_codec& codec,
                                  const state_store& store) const {
  path_head head = head_at(state, ending);

  std::vector<leg> path{std::move(ending)};
  while (std::optional<leg> step = step_back(head, steps, codec, store)) {
    path.push_back(std::move(*step));
    if (path.size() % legs_per_check == 0)
      limits_.check();
  }
  codec.decode(store.key_of(head.state), steps.state());
  std::ranges::reverse(path);
  return path;
}

} // namespace tdmacheck::explore
