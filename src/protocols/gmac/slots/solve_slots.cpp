#include "protocols/gmac/slots/solve_slots.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/parameters.hpp"
#include "protocols/gmac/slots/annealing.hpp"
#include "protocols/gmac/slots/impossibility.hpp"
#include "protocols/gmac/slots/ladder.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac {
namespace {

using protocol::boundary;
using protocol::safe_range;

/// In a clique without faults the guard depends only on the longest silence, which even gaps make as short as
/// it can be.
std::vector<slot> evenly_spread(slot nodes, slot available, slot frame) {
  assert(nodes > 1 && nodes <= available);
  const slot last = std::min(available - 1, frame * (nodes - 1) / nodes);
  std::vector<slot> tsn;
  tsn.reserve(static_cast<std::size_t>(nodes));
  for (slot node = 0; node < nodes; ++node)
    tsn.push_back(node * last / (nodes - 1));
  return tsn;
}

/// Searching a small clique costs little, and gives each seed its own order of the nodes.
bool is_large_clique(const topology& graph) {
  constexpr std::int64_t most_for_search = 32;
  const std::int64_t nodes = graph.size();
  return nodes > most_for_search && graph.is_symmetric() && graph.link_count() == nodes * (nodes - 1) / 2;
}

configuration with_slots(configuration config, std::vector<slot> tsn) {
  if (tsn != config.net->tsn)
    config.net = std::make_shared<const layout>(config.graph(), std::move(tsn));
  return config;
}

/// With a share of the remaining time.
budget part_of(budget limits, double share) {
  const auto now = budget::clock::now();
  if (limits.deadline)
    limits.deadline =
        now + std::chrono::duration_cast<budget::clock::duration>((*limits.deadline - now) * share);
  return limits;
}

/// Leaves time for checking and reporting a result.
budget most_of(const budget& limits) {
  constexpr double share = 0.75;
  return part_of(limits, share);
}

/// The guards that the lineage bounds prove, both ends checked. That needs no counterexample and takes about
/// linear time, so it gets a moment even after a limit.
std::optional<safe_range> quickly_proved(configuration config, const budget& limits) try {
  constexpr std::chrono::milliseconds grace(300);
  budget moment = limits;
  moment.interrupted = nullptr;
  if (limits.expired())
    moment.deadline = budget::clock::now() + grace;
  const lineage::guard_range guards = lineage::survey_of(config, lineage::detail::verdict, moment).guards;
  if (guards.empty())
    return std::nullopt;
  for (const ticks guard : {guards.largest, guards.smallest}) {
    config.time.guard = guard;
    if (lineage::decide(config, moment).answer != verdict::safe)
      return std::nullopt;
  }
  return safe_range{.parameter = "guard",
                    .config = std::make_shared<configured>(std::move(config)),
                    .smallest = boundary{.safe = {guards.smallest, 0}, .exact = false},
                    .largest = boundary{.safe = {guards.largest, 0}, .exact = false},
                    .exact = false};
} catch (const limit_reached&) {
  return std::nullopt;
}

safe_range searched_guards(const configuration& config, const budget& limits) {
  return find_safe_range(std::make_shared<configured>(config), monotone("guard"), {}, limits);
}

/// The exact range if the limits allow, and otherwise at least what is `known`.
safe_range safe_guards(const configuration& config, std::optional<safe_range> known, const budget& limits) {
  if (!known)
    return searched_guards(config, limits);
  if (limits.expired())
    return std::move(*known);
  safe_range found = searched_guards(config, most_of(limits));
  if (!found.smallest)
    return std::move(*known);
  if (found.largest->safe.digits < known->largest->safe.digits)
    found.largest = std::move(known->largest);
  return found;
}

slot_solution solved_by(safe_range guards) { return {.answer = verdict::safe, .guards = std::move(guards)}; }

slot_solution unsolved(std::string obstacle) {
  return {.answer = verdict::unknown, .obstacle = std::move(obstacle)};
}

/// Why the best assignment that was found has no safe guard.
std::string shortfall(const lineage::slot_quality& best, const configuration& config) {
  const std::string slots = counted(config.time.active, "slot");
  if (best.splits == lineage::splitting::after_a_failure)
    return fmt::format(
        "in every assignment that was found, the failure of some node splits the network; more "
        "links, or more than {}, may be needed",
        slots);
  if (best.splits != lineage::splitting::never)
    return fmt::format("every assignment that was found splits the network; more than {} may be needed",
                       slots);
  if (best.tail_short > 0)
    return fmt::format(
        "the best assignment that was found needs a guard of about {} ticks and, for a listener that "
        "misses a message, a tail of about {} ticks",
        best.guard, config.time.tail + best.tail_short);
  if (best.slot_short == 0) // It was not yet judged under all the faults.
    return "no safe assignment was found within the limits";
  return fmt::format(
      "the best assignment that was found needs a guard of about {} ticks and a k0 of about {} ticks",
      best.guard, config.time.k0 + best.slot_short);
}

ticks smallest_guard(const safe_range& guards) { return guards.smallest.value().safe.digits; }

/// Searches with more and more slots, each time going on from the best so far. A rung's search depends only
/// on those below it, so a climb that ends at a rung finds there what a longer one does.
class climb {
public:
  climb(const configuration& config, const slot_options& options, const budget& limits)
      : config_(config), options_(options), limits_(limits), problem_(config, options.available) {}

  slot_solution solution() && {
    lineage::ladder steps = ladder_for(problem_, options_.seed, part_of(limits_, share_of_a_rung));
    known_ = std::move(steps.first);
    for (const slot rung : steps.rungs)
      if (rung <= options_.available)
        try_rung(rung);
    if (!found_.empty() && values_in(found_.back()).time.active == options_.available)
      return best_found();

    slot_solution last = with_all_slots();
    if (last.guards)
      keep_if_better(std::move(*last.guards));
    if (found_.empty())
      return last;
    return best_found();
  }

private:
  /// Of the search with all the slots. A rung needs little, since it goes on from the one below.
  static constexpr double share_of_a_rung = 0.04;

  std::optional<lineage::assignment> search(slot slots, double share, std::vector<slot> known) {
    const budget searching = part_of(most_of(limits_), share);
    if (searching.expired())
      return std::nullopt;
    problem_.available = slots;
    config_.time.active = slots;
    const lineage::search_plan plan{.seed = options_.seed,
                                    .effort = share * static_cast<double>(options_.effort),
                                    .known = std::move(known)};
    return anneal(problem_, plan, searching);
  }

  /// Finding the exact guards can cost as much as a rung's search, so it takes a better bound first.
  [[nodiscard]] bool may_be_better(const lineage::slot_quality& quality) const {
    return quality.splits == lineage::splitting::never && quality.tail_short == 0 &&
           quality.slot_short == 0 && quality.guard < least_bound_;
  }

  void try_rung(slot slots) {
    const std::optional<lineage::assignment> best = search(slots, share_of_a_rung, known_);
    if (!best)
      return;
    known_ = best->tsn;
    if (!may_be_better(best->quality))
      return;
    const configuration chosen = with_slots(config_, best->tsn);
    std::optional<safe_range> proved = quickly_proved(chosen, limits_);
    if (!proved)
      return;
    least_bound_ = best->quality.guard;
    keep_if_better(safe_guards(chosen, std::move(proved), part_of(limits_, share_of_a_rung)));
  }

  slot_solution with_all_slots() {
    // It starts afresh: an assignment that was pressed into few slots keeps the chains from better ones.
    const std::optional<lineage::assignment> best = search(options_.available, 1, {});
    const std::string slots = counted(options_.available, "slot");
    if (!best && (limits_.deadline || limits_.expired()))
      return unsolved(fmt::format("no collision-free assignment to {} was found in the time allowed", slots));
    if (!best)
      return unsolved(fmt::format("no collision-free assignment to {} was found; more may be needed", slots));
    if (!found_.empty() && !may_be_better(best->quality))
      return unsolved("fewer slots do as well");

    const configuration chosen = with_slots(config_, best->tsn);
    safe_range guards = safe_guards(chosen, quickly_proved(chosen, limits_), limits_);
    if (guards.smallest)
      return solved_by(std::move(guards));
    if (!guards.exact)
      return unsolved(guards.doubt);
    return unsolved(shortfall(best->quality, config_));
  }

  void keep_if_better(safe_range guards) {
    if (found_.empty() || smallest_guard(guards) < smallest_guard(found_.back()))
      found_.push_back(std::move(guards));
  }

  slot_solution best_found() {
    slot_solution best = solved_by(std::move(found_.back()));
    found_.pop_back();
    for (const safe_range& each : found_)
      best.cheaper.push_back(values_in(each));
    return best;
  }

  /// With the active slots of the latest search.
  configuration config_;
  const slot_options& options_;
  const budget& limits_;
  lineage::slot_problem problem_;
  std::vector<slot> known_;
  /// The smallest guard that the bounds gave on any rung.
  ticks least_bound_ = max_slot_ticks;
  /// The slots rise, and the guards fall.
  std::vector<safe_range> found_;
};

} // namespace

const configuration& values_in(const safe_range& guards) {
  return dynamic_cast<const configured&>(*guards.config).values();
}

slot_solution solve_slots(const configuration& config, const slot_options& options, const budget& limits) {
  if (std::optional<std::string> why = impossibility(config, options.available))
    return {.answer = verdict::unsafe, .obstacle = std::move(*why)};

  configuration start = config;
  start.time.active = options.available;
  const bool start_is_best = is_large_clique(config.graph()) && config.is_ideal();
  if (is_large_clique(config.graph()))
    start = with_slots(start, evenly_spread(config.graph().size(), options.available, config.time.frame));
  std::optional<safe_range> fallback;
  if (start.net->highest_slot < options.available)
    fallback = quickly_proved(start, limits);

  std::vector<configuration> cheaper;
  if (!start_is_best && !(fallback && limits.expired())) {
    slot_solution found = climb(start, options, limits).solution();
    if (!fallback || (found.guards && smallest_guard(*found.guards) <= smallest_guard(*fallback)))
      return found;
    cheaper = std::move(found.cheaper);
    if (found.guards && values_in(*found.guards).time.active < options.available)
      cheaper.push_back(values_in(*found.guards));
  }
  safe_range guards = safe_guards(start, std::move(fallback), limits);
  if (guards.smallest)
    return {.answer = verdict::safe, .guards = std::move(guards), .cheaper = std::move(cheaper)};
  if (!guards.exact)
    return unsolved(guards.doubt);
  return unsolved("no guard is safe even with the slots spread evenly");
}

} // namespace tdmacheck::gmac
