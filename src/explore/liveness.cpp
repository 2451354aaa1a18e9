#include "explore/liveness.hpp"

#include "explore/cycles.hpp"
#include "explore/discrete_cycles.hpp"
#include "explore/search.hpp"
#include "replay/regions.hpp"

namespace tdmacheck::explore {
namespace {

/// A fault met while looking for cycles, where no path to it is kept.
struct stray_fault {
  std::string what;
};

bool before_path(zone::dbm& wanted, std::span<const leg> path) {
  return std::all_of(path.rbegin(), path.rend(),
                     [&](const leg& l) { return before_move(wanted, l) && before_stay(wanted, l); });
}

/// The valuations with which the lasso can begin and never get stuck.
conjunction starts_of(const lasso& found, std::size_t clocks, const budget& limits) {
  zone::dbm wanted = *zone_of({}, clocks);
  std::vector<leg> entry = found.stem;
  if (!found.cycle.empty()) {
    std::vector<leg> round{found.cycle.back().stays.back()};
    for (const link& next : found.cycle) {
      next.append_to(round);
      next.append_to(entry);
    }
    round.pop_back();
    entry.pop_back();
    for (zone::dbm later = wanted; before_path(wanted, round) && wanted != later; later = wanted)
      limits.check_time();
  }
  if (!before_path(wanted, entry))
    throw std::logic_error("a cycle of the zone graph has no timed run");
  return constraints_of(wanted);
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
  for (std::size_t k = 0; const std::size_t round : rounds) {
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

/// `result.path` leads to where the lasso begins. Its cycle is unrolled until a region repeats.
void set_run(outcome& result, const lasso& found, const model::network& net, const model::formula& stay,
             const budget& limits) {
  constexpr std::size_t max_legs = 2'000'000;
  std::vector<leg>& path = result.path;
  const std::size_t from = path.size();
  path.insert(path.end(), found.stem.begin(), found.stem.end());
  std::vector<std::size_t> rounds{path.size() - 1};
  for (std::size_t wanted = 4;; wanted *= 4) {
    for (; !found.cycle.empty() && rounds.size() < wanted; rounds.push_back(path.size() - 1)) {
      if (path.size() > max_legs)
        throw limit_reached(
            fmt::format("a cycle was found, but its trace passes the limit of {} steps", max_legs));
      for (const link& next : found.cycle)
        next.append_to(path);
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

} // namespace

outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits) {
  if (const auto counts = rules.start ? rule_out_discretely(net, rules, options, limits) : std::nullopt)
    return {.counts = *counts};
  question asked{.observed = {rules.stay, rules.start.value_or(model::formula{})},
                 .needs = precision::bisimulation};
  const edge_index index(net);
  const abstraction abstract(net, asked.observed, asked.needs);
  std::optional<cycle_search> cycles;
  std::optional<lasso> found;
  const auto look_from = [&](stepper& steps, const zone::dbm& z) {
    if (!cycles || found || cycles->zones() != z.where())
      cycles.emplace(index, abstract, rules, z.where(), limits);
    try {
      found = cycles->from(steps.state(), z);
    } catch (const model::fault& failure) {
      throw stray_fault{failure.what()};
    }
    return found.has_value();
  };
  asked.inspect = [&](stepper& steps, const zone::dbm& z) -> std::optional<conjunction> {
    for (conjunction& piece : pieces_of(*rules.start, steps, z))
      if (zone::dbm begin = z; begin.constrain(piece) && look_from(steps, begin)) {
        const conjunction viable = starts_of(*found, net.clocks(), limits);
        piece.insert(piece.end(), viable.begin(), viable.end());
        return std::move(piece);
      }
    return std::nullopt;
  };
  const auto from_the_start = [&](const zone::space& zones, outcome& result) {
    stepper steps(index);
    bool any = false;
    steps.for_each_initial([&] {
      zone::dbm zero(zones);
      conjunction invariant;
      if (result.kind == outcome::end::found || !steps.invariant(invariant) || !zero.constrain(invariant))
        return;
      any = true;
      if (look_from(steps, zero))
        result = {.kind = outcome::end::found, .run = {.initial = steps.locations()}};
    });
    if (!any)
      throw input_error("the model's initial state violates an invariant");
  };

  outcome result;
  try {
    result = rules.start ? search(net, asked, options, limits)
                         : in_some_width(net, abstract, options, from_the_start);
    if (result.kind == outcome::end::found && options.want_run)
      set_run(result, *found, net, rules.stay, limits);
  } catch (const stray_fault& stray) {
    asked.inspect = [&](stepper& steps, const zone::dbm& z) {
      meet(z, rules.stay, steps);
      return std::nullopt;
    };
    result = search(net, asked, options, limits);
    if (result.kind != outcome::end::fault)
      throw input_error("{}", stray.what);
  } catch (const limit_reached& limit) {
    result = {outcome::end::unknown, result.counts, limit.what()};
  }
  result.counts.zones_stored += cycles ? cycles->visited() : 0;
  result.counts.zones_visited += cycles ? cycles->visited() : 0;
  return result;
}

} // namespace tdmacheck::explore
