#include "protocols/gmac/slots/solve_slots.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/parameters.hpp"
#include "protocols/gmac/slots/annealing.hpp"
#include "protocols/gmac/slots/impossibility.hpp"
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

/// Leaves a quarter of the remaining time for checking and reporting a result.
budget most_of(budget limits) {
  const auto now = budget::clock::now();
  if (limits.deadline)
    limits.deadline = now + (*limits.deadline - now) * 3 / 4;
  return limits;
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

std::optional<lineage::assignment> search(const configuration& config, const slot_options& options,
                                          const budget& limits) {
  const budget searching = most_of(limits);
  if (searching.expired())
    return std::nullopt;
  return anneal(lineage::slot_problem(config, options.available), options.seed, options.effort, searching);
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

slot_solution searched_solution(const configuration& config, const slot_options& options,
                                const budget& limits) {
  const std::optional<lineage::assignment> best = search(config, options, limits);
  const std::string slots = counted(options.available, "slot");
  if (!best && (limits.deadline || limits.expired()))
    return unsolved(fmt::format("no collision-free assignment to {} was found in the time allowed", slots));
  if (!best)
    return unsolved(fmt::format("no collision-free assignment to {} was found; more may be needed", slots));

  const configuration chosen = with_slots(config, best->tsn);
  safe_range guards = safe_guards(chosen, quickly_proved(chosen, limits), limits);
  if (guards.smallest)
    return solved_by(std::move(guards));
  if (!guards.exact)
    return unsolved(guards.doubt);
  return unsolved(shortfall(best->quality, config));
}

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

  if (!start_is_best) {
    slot_solution found = searched_solution(start, options, limits);
    if (!fallback || (found.guards && found.guards->smallest->safe.digits <= fallback->smallest->safe.digits))
      return found;
  }
  safe_range guards = safe_guards(start, std::move(fallback), limits);
  if (guards.smallest)
    return solved_by(std::move(guards));
  if (!guards.exact)
    return unsolved(guards.doubt);
  return unsolved("no guard is safe even with the slots spread evenly");
}

} // namespace tdmacheck::gmac
