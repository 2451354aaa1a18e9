#include "explore/liveness/liveness.hpp"

#include "explore/liveness/cycles.hpp"
#include "explore/liveness/discrete_cycles.hpp"
#include "explore/reach/search.hpp"
#include "model/clocks.hpp"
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
  zone::dbm wanted = exact_universe(clocks);
  std::vector<leg> entry = found.stem;
  if (!found.cycle.empty()) {
    std::vector<leg> round{found.cycle.back().stays.back()};
    for (const timed_edge& next : found.cycle) {
      next.append_to(round);
      next.append_to(entry);
    }
    round.pop_back();
    entry.pop_back();
    // The greatest fixed point: the valuations from which one more round is always possible.
    while (true) {
      const zone::dbm later = wanted;
      if (!before_path(wanted, round))
        throw std::logic_error("a cycle of the zone graph has no timed run");
      if (wanted == later)
        break;
      limits.check_time();
    }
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

/// `result.path` leads to where the lasso begins. Its cycle is unrolled until a region repeats.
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

/// Two searches, one inside the other: the outer finds the zones in which a persistent run may begin, and may
/// drop those that others include; the inner looks for a lasso from each, and may not.
class persistence_search {
public:
  persistence_search(const model::network& net, const model::persistence& rules,
                     const search_options& options, const budget& limits)
      : net_(net), rules_(rules), options_(options),
        limits_(limits), observed_{rules.stay, rules.start.value_or(model::formula{})}, index_(net),
        abstract_(net, observed_, precision::bisimulation) {}

  outcome run() {
    if (rules_.start)
      if (const std::optional<zone_counts> counts =
              rule_out_discretely(net_, abstract_, rules_, options_, limits_))
        return {.counts = *counts};
    outcome result;
    try {
      if (rules_.start)
        result = from_reachable_states();
      else
        result = from_initial_states();
      if (result.kind == outcome::end::found && options_.want_run)
        set_run(result, found_.value(), net_, rules_.stay, limits_);
    } catch (const stray_fault& stray) {
      result = trace_fault(stray);
    } catch (const limit_reached& limit) {
      result = {.kind = outcome::end::unknown, .counts = result.counts, .reason = limit.what()};
    }
    if (cycles_) {
      result.counts.zones_stored += cycles_->visited();
      result.counts.zones_visited += cycles_->visited();
    }
    return result;
  }

private:
  [[nodiscard]] outcome search_with(inspector inspect) const {
    const question asked{
        .inspect = std::move(inspect), .observed = observed_, .needs = precision::bisimulation};
    return search(net_, asked, options_, limits_);
  }

  bool finds_lasso_from(stepper& steps, const zone::dbm& z) {
    // The inner search remembers where there is no lasso, until the outer one starts again: in a wider space,
    // or to build its trace.
    if (!cycles_ || found_ || cycles_->zones() != z.where())
      cycles_.emplace(index_, abstract_, rules_, z.where(), limits_);
    try {
      found_ = cycles_->from(steps.state(), z);
    } catch (const model::fault& failure) {
      throw stray_fault{failure.what()};
    }
    return found_.has_value();
  }

  outcome from_reachable_states() {
    return search_with([&](stepper& steps, const zone::dbm& z) -> std::optional<conjunction> {
      for (conjunction& piece : pieces_of(*rules_.start, steps, z)) {
        zone::dbm begin = z;
        if (!begin.constrain(piece) || !finds_lasso_from(steps, begin))
          continue;
        const conjunction viable = starts_of(*found_, net_.clocks(), limits_);
        piece.insert(piece.end(), viable.begin(), viable.end());
        return std::move(piece);
      }
      return std::nullopt;
    });
  }

  outcome from_initial_states() {
    return in_some_width(net_, abstract_, options_, [&](const zone::space& zones, outcome& result) {
      stepper steps(index_);
      bool can_begin = false;
      steps.for_each_initial([&] {
        zone::dbm zero(zones);
        conjunction invariant;
        if (result.kind == outcome::end::found || !steps.invariant(invariant) || !zero.constrain(invariant))
          return;
        can_begin = true;
        if (finds_lasso_from(steps, zero)) {
          result.kind = outcome::end::found;
          result.run.initial = steps.locations();
        }
      });
      if (!can_begin)
        throw input_error("the model's initial state violates an invariant");
    });
  }

  /// A plain search meets the same fault, and keeps the path to it.
  [[nodiscard]] outcome trace_fault(const stray_fault& stray) const {
    outcome result = search_with([&](stepper& steps, const zone::dbm& z) {
      meet(z, rules_.stay, steps);
      return std::nullopt;
    });
    if (result.kind != outcome::end::fault)
      throw input_error("{}", stray.what);
    return result;
  }

  const model::network& net_;
  const model::persistence& rules_;
  const search_options& options_;
  const budget& limits_;
  std::vector<model::formula> observed_;
  edge_index index_;
  abstraction abstract_;
  std::optional<cycle_search> cycles_;
  std::optional<lasso> found_;
};

} // namespace

outcome persist(const model::network& net, const model::persistence& rules, const search_options& options,
                const budget& limits) {
  model::refuse_stopwatches(net, "liveness");
  return persistence_search(net, rules, options, limits).run();
}

} // namespace tdmacheck::explore
