#include "analysis/solve_slots.hpp"

#include "lineage/annealing.hpp"
#include "lineage/bounds.hpp"
#include "lineage/engine.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "tdma/constraints.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::analysis {
namespace {

std::optional<std::string> impossibility(const tdma::configuration& config, tdma::slot available) {
  const tdma::topology& graph = config.graph();
  const auto busiest = std::ranges::max_element(graph.neighbours, {}, &std::vector<tdma::node_id>::size);
  if (std::ssize(*busiest) >= available)
    return fmt::format("node {} and its neighbours need {} different slots, and there are {}",
                       graph.names[static_cast<std::size_t>(busiest - graph.neighbours.begin())],
                       busiest->size() + 1, available);
  tdma::timing shortest_message = config.time;
  shortest_message.guard = shortest_message.k0 - shortest_message.tail - 2;
  if (!busiest->empty() && !tdma::tail_constraint(shortest_message).holds())
    return "the tail is too short for any guard and any slots (C3)";
  return std::nullopt;
}

/// In a clique the guard depends only on the longest silence, which even gaps make as short as it can be.
std::vector<tdma::slot> evenly_spread(tdma::slot nodes, tdma::slot available, tdma::slot frame) {
  assert(nodes > 1 && nodes <= available);
  const tdma::slot last = std::min(available - 1, frame * (nodes - 1) / nodes);
  std::vector<tdma::slot> tsn;
  for (tdma::slot node = 0; node < nodes; ++node)
    tsn.push_back(node * last / (nodes - 1));
  return tsn;
}

/// Searching a small clique costs little, and gives each seed its own order of the nodes.
bool is_large_clique(const tdma::topology& graph) {
  constexpr std::int64_t most_for_search = 32;
  const std::int64_t nodes = graph.size();
  return nodes > most_for_search && graph.link_count() == nodes * (nodes - 1) / 2;
}

tdma::configuration with_slots(tdma::configuration config, std::vector<tdma::slot> tsn) {
  if (tsn != config.net->tsn)
    config.net = std::make_shared<const tdma::layout>(config.graph(), std::move(tsn));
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
std::optional<safe_range> quickly_proved(tdma::configuration config, const budget& limits) {
  budget moment = limits;
  moment.interrupted = nullptr;
  if (limits.expired())
    moment.deadline = budget::clock::now() + std::chrono::milliseconds(300);
  const lineage::forest lineages(config.graph(), config.net->tsn, config.time.frame);
  const auto guards = lineage::proved_guards(lineages.forks(), config.time);
  if (guards.empty())
    return std::nullopt;
  for (const tdma::ticks guard : {guards.largest, guards.smallest}) {
    config.time.guard = guard;
    if (lineage::decide(config, moment).answer != verdict::safe)
      return std::nullopt;
  }
  return safe_range{.solved = parameter::guard,
                    .config = std::move(config),
                    .smallest = boundary{.safe = {guards.smallest, 0}, .exact = false},
                    .largest = boundary{.safe = {guards.largest, 0}, .exact = false},
                    .exact = false};
}

/// The exact range if the limits allow, and otherwise at least what is `known`.
safe_range safe_guards(const tdma::configuration& config, std::optional<safe_range> known,
                       const budget& limits) {
  if (!known)
    return solve(config, parameter::guard, {}, limits);
  if (limits.expired())
    return std::move(*known);
  safe_range found = solve(config, parameter::guard, {}, most_of(limits));
  if (!found.smallest)
    return std::move(*known);
  if (found.largest->safe.digits < known->largest->safe.digits)
    found.largest = std::move(known->largest);
  return found;
}

std::optional<lineage::assignment> search(const tdma::configuration& config, const slot_options& options,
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

slot_solution searched_solution(const tdma::configuration& config, const slot_options& options,
                                const budget& limits) {
  const std::optional<lineage::assignment> best = search(config, options, limits);
  const std::string slots = counted(options.available, "slot");
  if (!best && (limits.deadline || limits.expired()))
    return {verdict::unknown,
            fmt::format("no collision-free assignment to {} was found in the time allowed", slots)};
  if (!best)
    return {verdict::unknown,
            fmt::format("no collision-free assignment to {} was found; more may be needed", slots)};

  const tdma::configuration chosen = with_slots(config, best->tsn);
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

slot_solution solve_slots(const tdma::configuration& config, const slot_options& options,
                          const budget& limits) {
  if (std::optional<std::string> why = impossibility(config, options.available))
    return {verdict::unsafe, std::move(*why)};

  tdma::configuration start = config;
  start.time.active = options.available;
  const bool start_is_best = is_large_clique(config.graph());
  if (start_is_best)
    start = with_slots(start, evenly_spread(config.graph().size(), options.available, config.time.frame));
  std::optional<safe_range> fallback;
  if (start.net->highest_slot < options.available)
    fallback = quickly_proved(start, limits);

  if (!start_is_best) {
    slot_solution found = searched_solution(start, options, limits);
    if (!fallback || (found.guards && found.guards->config.time.guard <= fallback->config.time.guard))
      return found;
  }
  safe_range guards = safe_guards(start, std::move(fallback), limits);
  if (guards.smallest)
    return {verdict::safe, {}, std::move(guards)};
  if (!guards.exact)
    return {verdict::unknown, guards.doubt};
  return {verdict::unknown, "no guard is safe even with the slots spread evenly"};
}

} // namespace tdmacheck::analysis
