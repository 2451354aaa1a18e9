#include "explore/reach/search_order.hpp"

#include "explore/digraph.hpp"
#include "model/footprint.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

/// Whether the process has a loop on one location that may change its variables.
bool counts_in_place(const model::process& automaton, const model::program& code) {
  return std::ranges::any_of(automaton.edges, [&](const model::edge& e) {
    return e.source == e.target && !model::only_resets_clocks(e, code);
  });
}

bool is_topological(order chosen, const model::network& net) {
  if (chosen != order::automatic)
    return chosen == order::topological;
  return std::ranges::none_of(net.processes,
                              [&](const model::process& p) { return counts_in_place(p, net.code); });
}

/// Reverse postorder: every edge but those that close a cycle leads to a higher rank.
std::vector<std::uint32_t> topological_ranks(const model::process& automaton) {
  assert(!automaton.initial.empty());
  std::vector<arc> arcs;
  arcs.reserve(automaton.edges.size());
  for (const model::edge& e : automaton.edges)
    arcs.emplace_back(e.source, e.target);
  const auto locations = static_cast<std::uint32_t>(automaton.locations.size());
  std::vector<std::uint32_t> ranks(locations);
  std::uint32_t next = locations;
  for (const model::location_id finished : postorder_from(automaton.initial[0], locations, arcs))
    ranks[finished] = next--;
  return ranks;
}

} // namespace

search_order::search_order(const model::network& net, order chosen) : chosen_(chosen) {
  if (is_topological(chosen, net))
    for (const model::process& p : net.processes)
      processes_.push_back({.at = p.at, .ranks = topological_ranks(p)});
}

std::uint32_t search_order::rank_of(const model::machine& state) {
  if (chosen_ == order::breadth)
    return ++arrivals_;
  if (chosen_ == order::depth)
    return UINT32_MAX - ++arrivals_;
  std::uint32_t rank = 0;
  for (const ranked_process& p : processes_)
    rank += p.ranks[static_cast<std::size_t>(state.memory[p.at])];
  return rank;
}

} // namespace tdmacheck::explore
