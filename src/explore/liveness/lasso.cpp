#include "explore/liveness/lasso.hpp"

#include "replay/regions.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

bool before_path(zone::dbm& wanted, std::span<const leg> path) {
  return std::all_of(path.rbegin(), path.rend(),
                     [&](const leg& l) { return before_move(wanted, l) && before_stay(wanted, l); });
}

/// The valuations with which the first stay of the cycle can begin, and the cycle go round for ever: a
/// greatest fixed point. Nothing if there are none, or `most_rounds` do not tell.
std::optional<zone::dbm> repeating(const std::vector<timed_edge>& cycle, std::size_t clocks,
                                   std::uint64_t most_rounds, const budget& limits) {
  std::vector<leg> round{cycle.back().stays.back()};
  for (const timed_edge& next : cycle)
    next.append_to(round);
  round.pop_back();
  zone::dbm wanted = exact_universe(clocks);
  for (std::uint64_t k = 0; k < most_rounds; ++k) {
    limits.check_time();
    const zone::dbm later = wanted;
    if (!before_path(wanted, round))
      return std::nullopt;
    if (wanted == later)
      return wanted;
  }
  return std::nullopt;
}

/// Cuts `run` down to the first two of `rounds`, the steps at which its cycle begins, that lie in one region.
bool close_loop(model::run& run, std::span<const std::size_t> rounds, const model::network& net,
                const model::formula& stay) {
  std::vector<model::participant> moved;
  for (std::size_t k = rounds[0]; k < rounds[1]; ++k)
    moved.insert(moved.end(), run.steps[k].edges.begin(), run.steps[k].edges.end());
  replay::simulator plain(net, run.scale);
  replay::simulator::state now = plain.start(run.initial).value();
  std::optional<replay::regions> regions;
  std::map<std::vector<std::int64_t>, std::size_t> seen;
  std::size_t k = 0;
  for (const std::size_t round : rounds) {
    for (; k < round; ++k)
      now = plain.after(plain.after_delay(now, run.steps[k].delay).value(), run.steps[k].edges).value();
    if (!regions)
      regions.emplace(net, run.scale, now, moved, stay);
    if (const auto [earlier, is_new] = seen.emplace(regions->name_of(now), round); !is_new) {
      run.loop = earlier->second;
      run.steps.resize(round);
      return true;
    }
  }
  return false;
}

} // namespace

bool surely_repeats(const std::vector<timed_edge>& cycle, const zone::dbm& z, const budget& limits) {
  // A cycle that must stop may take as many rounds to show it as its constants are large.
  constexpr std::uint64_t most_rounds = 16;
  const std::size_t clocks = z.dimension() - 1;
  std::optional<zone::dbm> endless = repeating(cycle, clocks, most_rounds, limits);
  return endless && endless->constrain(constraints_of(z));
}

std::optional<zone::dbm> starts_of(const lasso& found, std::size_t clocks, const budget& limits) {
  std::optional<zone::dbm> wanted = exact_universe(clocks);
  std::vector<leg> entry = found.stem;
  if (!found.cycle.empty()) {
    wanted = repeating(found.cycle, clocks, UINT64_MAX, limits);
    for (const timed_edge& next : found.cycle)
      next.append_to(entry);
    entry.pop_back();
  }
  if (!wanted || !before_path(*wanted, entry))
    return std::nullopt;
  return wanted;
}

void set_run(outcome& result, const lasso& found, const model::network& net, const model::formula& stay,
             const budget& limits) {
  constexpr std::size_t max_legs = 2'000'000;
  std::vector<leg>& path = result.path;
  const std::size_t from = path.size();
  path.insert(path.end(), found.stem.begin(), found.stem.end());
  std::vector<std::size_t> rounds{path.size() - 1};
  constexpr std::size_t growth = 4;
  for (std::size_t wanted = growth;; wanted *= growth) {
    while (!found.cycle.empty() && rounds.size() < wanted) {
      if (path.size() > max_legs)
        throw limit_reached(
            fmt::format("a cycle was found, but its trace passes the limit of {} steps", max_legs));
      for (const timed_edge& next : found.cycle)
        next.append_to(path);
      rounds.push_back(path.size() - 1);
    }
    limits.check();
    model::run run = schedule(path, net.clocks());
    run.initial = result.run.initial;
    run.from = from;
    if (found.cycle.empty() || close_loop(run, rounds, net, stay)) {
      join_delays(run);
      result.run = std::move(run);
      return;
    }
  }
}

} // namespace tdmacheck::explore
