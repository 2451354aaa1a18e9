#include "explore/reach/search_order.hpp"

#include "explore/digraph.hpp"
#include "model/footprint.hpp"

#include <boost/container_hash/hash.hpp>

#include <cassert>
#include <map>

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

/// By the cell that holds a process's location.
using locations_by_cell = std::map<model::cell_id, std::vector<model::location_id>>;

/// Notes each value that helps `test` to hold if a cell has it.
void add_wanted_values(model::term_id test, const model::program& code, locations_by_cell& wanted) {
  const model::term& t = code.terms[test];
  if (t.code == model::opcode::both || t.code == model::opcode::either) {
    add_wanted_values(t.a, code, wanted);
    add_wanted_values(t.b, code, wanted);
  } else if (t.code == model::opcode::cell_within && t.range.low == t.range.high &&
             code.cells[t.a].range.contains(t.range.low)) {
    wanted[t.a].push_back(static_cast<model::location_id>(t.range.low));
  }
}

/// The fewest edges to any of `targets`; the number of locations where there is no way.
std::vector<std::uint32_t> distances_to(const std::vector<model::location_id>& targets,
                                        const model::process& automaton) {
  std::vector<arc> backwards;
  backwards.reserve(automaton.edges.size());
  for (const model::edge& e : automaton.edges)
    backwards.emplace_back(e.target, e.source);
  return distances_from(targets, static_cast<std::uint32_t>(automaton.locations.size()), backwards);
}

} // namespace

search_order search_order::guided(const model::network& net, std::span<const model::formula> goals) {
  constexpr std::size_t hash_slots = 65'521; // A prime.
  locations_by_cell wanted;
  for (const model::formula& goal : goals)
    goal.for_each_leaf([&](const model::formula& leaf) { add_wanted_values(leaf.test, net.code, wanted); });
  search_order chosen(net, order::oldest);
  for (const model::process& p : net.processes)
    if (const auto targets = wanted.find(p.at); targets != wanted.end())
      chosen.processes_.push_back({.at = p.at, .ranks = distances_to(targets->second, p)});
  chosen.times_seen_.resize(hash_slots);
  return chosen;
}

std::uint32_t search_order::familiarity_of(const model::machine& state) {
  std::uint16_t least = UINT16_MAX;
  for (const model::machine::write& w : state.writes()) {
    const std::size_t hash = boost::hash_value(std::pair(w.target, state.memory[w.target]));
    std::uint16_t& seen = times_seen_[hash % times_seen_.size()];
    least = std::min(least, seen);
    if (seen < UINT16_MAX)
      ++seen;
  }
  return least;
}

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
  if (!times_seen_.empty())
    rank = familiarity_of(state);
  for (const ranked_process& p : processes_)
    rank += p.ranks[static_cast<std::size_t>(state.memory[p.at])];
  return rank;
}

} // namespace tdmacheck::explore
