#include "protocols/gmac/slots/solve_slots.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/constraints.hpp"
#include "protocols/gmac/messages/bounds.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/parameters.hpp"
#include "protocols/gmac/slots/annealing.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac {
namespace {

using protocol::boundary;
using protocol::safe_range;

std::optional<std::string> impossibility(const configuration& config, slot available) {
  const topology& graph = config.graph();
  const auto busiest = std::ranges::max_element(graph.neighbours, {}, &std::vector<node_id>::size);
  if (std::ssize(*busiest) >= available)
    return fmt::format("node {} and its neighbours need {} different slots, and there are {}",
                       graph.names[static_cast<std::size_t>(busiest - graph.neighbours.begin())],
                       busiest->size() + 1, available);
  timing widest_guard = config.time;
  widest_guard.guard = widest_guard.k0 - widest_guard.tail - shortest_message;
  if (!busiest->empty() && !tail_constraint(widest_guard).holds())
    return "the tail is too short for any guard and any slots (C3)";
  return std::nullopt;
}

/// In a clique the guard depends only on the longest silence, which even gaps make as short as it can be.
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
  return nodes > most_for_search && graph.link_count() == nodes * (nodes - 1) / 2;
}

configuration with_slots(configuration config, std::vector<slot> tsn) {
  if (tsn != config.net->tsn)
    config.net = std::make_shared<const layout>(config.graph(), std::move(tsn));
  return config;
}

/// Leaves a quarter of the remaining time for checking and reporting a result.
budget most_of(budget limits) {
  if (const auto now = budget::clock::now(); limits.deadline)
    limits.deadline = now + (*limits.deadline - now) * 3 / 4;
  return limits;
}

/// The guards that the lineage bounds prove, both ends checked. That needs no counterexample and takes about
/// linear time, so it gets a moment even after a limit.
std::optional<safe_range> quickly_proved(configuration config, const budget& limits) {
  budget moment = limits;
  moment.interrupted = nullptr;
  if (limits.expired())
    moment.deadline = budget::clock::now() + std::chrono::milliseconds(300);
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
  const lineage::slot_problem problem(config.graph(), config.time, options.available);
  // A fixed number of chains, so that the result does not depend on the threads.
  std::array<std::optional<lineage::assignment>, 4> chains;
  for_each_index(limits.threads, chains.size(), [&](std::size_t k) {
    chains.at(k) = lineage::anneal(problem, options.seed * chains.size() + k, options.effort, searching);
  });
  return *std::ranges::min_element(
      chains, [](const auto& a, const auto& b) { return a && (!b || a->quality < b->quality); });
}

slot_solution searched_solution(const configuration& config, const slot_options& options,
                                const budget& limits) {
  const std::optional<lineage::assignment> best = search(config, options, limits);
  const std::string slots = counted(options.available, "slot");
  if (!best && (limits.deadline || limits.expired()))
    return {verdict::unknown,
            fmt::format("no collision-free assignment to {} was found in the time allowed", slots)};
  if (!best)
    return {verdict::unknown,
            fmt::format("no collision-free assignment to {} was found; more may be needed", slots)};

  const configuration chosen = with_slots(config, best->tsn);
  safe_range guards = safe_guards(chosen, quickly_proved(chosen, limits), limits);
  if (guards.smallest)
    return {verdict::safe, {}, std::move(guards)};
  if (!guards.exact)
    return {verdict::unknown, guards.doubt};
  if (best->quality.split)
    return {
        verdict::unknown,
        fmt::format("every assignment that was found splits the network; more than {} may be needed", slots)};
  return {verdict::unknown,
          fmt::format("the best assignment that was found needs a guard of about {} and a k0 of about {}",
                      best->quality.guard, config.time.k0 + best->quality.ticks_short)};
}

} // namespace

const configuration& values_in(const safe_range& guards) {
  return dynamic_cast<const configured&>(*guards.config).values();
}

slot_solution solve_slots(const configuration& config, const slot_options& options, const budget& limits) {
  if (std::optional<std::string> why = impossibility(config, options.available))
    return {verdict::unsafe, std::move(*why)};

  configuration start = config;
  start.time.active = options.available;
  const bool start_is_best = is_large_clique(config.graph());
  if (start_is_best)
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
    return {verdict::safe, {}, std::move(guards)};
  if (!guards.exact)
    return {verdict::unknown, guards.doubt};
  return {verdict::unknown, "no guard is safe even with the slots spread evenly"};
}

} // namespace tdmacheck::gmac
