#include "analysis/solve_slots.hpp"

#include "lineage/annealing.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "tdma/constraints.hpp"

#include <algorithm>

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

} // namespace

slot_solution solve_slots(const tdma::configuration& config, const slot_options& options,
                          const budget& limits) {
  if (std::optional<std::string> why = impossibility(config, options.available))
    return {verdict::unsafe, std::move(*why)};

  budget searching = limits; // Leave time to check the result.
  if (const auto now = budget::clock::now(); limits.deadline)
    searching.deadline = now + (*limits.deadline - now) * 3 / 4;
  const lineage::slot_problem problem(config.graph(), config.time, options.available);
  // A fixed number of chains, so that the result does not depend on the threads.
  std::array<std::optional<lineage::assignment>, 4> chains;
  for_each_index(limits.threads, chains.size(), [&](std::size_t k) {
    chains.at(k) = lineage::anneal(problem, options.seed * chains.size() + k, options.effort, searching);
  });
  const auto& best = *std::ranges::min_element(
      chains, [](const auto& a, const auto& b) { return a && (!b || a->quality < b->quality); });
  if (!best)
    return {verdict::unknown, fmt::format("no collision-free assignment to {} was found; more may be needed",
                                          counted(options.available, "slot"))};

  tdma::configuration chosen{std::make_shared<const tdma::layout>(config.graph(), best->tsn), config.time,
                             config.clock};
  chosen.time.active = options.available;
  safe_range guards = solve(chosen, parameter::guard, {}, limits);
  if (guards.smallest)
    return {verdict::safe, {}, std::move(guards)};
  if (!guards.exact)
    return {verdict::unknown, guards.doubt};
  return {
      verdict::unknown,
      best->quality.split
          ? fmt::format("every assignment that was found splits the network; more than {} may be needed",
                        counted(options.available, "slot"))
          : fmt::format("the best assignment that was found needs a guard of about {} and a k0 of about {}",
                        best->quality.guard, config.time.k0 + best->quality.ticks_short)};
}

} // namespace tdmacheck::analysis
