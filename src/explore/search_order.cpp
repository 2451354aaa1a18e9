#include "explore/search_order.hpp"

namespace tdmacheck::explore {
namespace {

bool only_resets(const model::program& code, model::term_id id) {
  const model::term& t = code.terms[id];
  return t.code == model::opcode::sequence
             ? only_resets(code, t.a) && only_resets(code, t.b)
             : t.code == model::opcode::reset || t.code == model::opcode::constant;
}

/// Reverse postorder: every edge but those that close a cycle leads to a higher rank.
std::vector<std::uint32_t> topological_ranks(const model::process& automaton) {
  std::vector<std::vector<model::location_id>> unvisited(automaton.locations.size());
  for (auto e = automaton.edges.rbegin(); e != automaton.edges.rend(); ++e)
    unvisited[e->source].push_back(e->target);
  std::vector<std::uint32_t> ranks(unvisited.size());
  auto next = static_cast<std::uint32_t>(ranks.size());
  std::vector<model::location_id> path{automaton.initial[0]};
  for (ranks[path[0]] = 1; !path.empty();) {
    std::vector<model::location_id>& targets = unvisited[path.back()];
    if (targets.empty()) {
      ranks[path.back()] = next--;
      path.pop_back();
      continue;
    }
    if (ranks[targets.back()] == 0)
      ranks[path.emplace_back(targets.back())] = 1;
    targets.pop_back();
  }
  return ranks;
}

} // namespace

search_order::search_order(const model::network& net, order chosen) : by_arrival_(chosen == order::breadth) {
  const auto counts_in_place = [&](const model::process& p) {
    return std::ranges::any_of(p.edges, [&](const model::edge& e) {
      return e.source == e.target && !only_resets(net.code, e.update);
    });
  };
  if (chosen == order::topological ||
      (chosen == order::automatic && std::ranges::none_of(net.processes, counts_in_place)))
    for (const model::process& p : net.processes)
      processes_.push_back({p.at, topological_ranks(p)});
}

std::uint32_t search_order::rank_of(const model::machine& state) {
  std::uint32_t rank = by_arrival_ ? ++arrivals_ : 0;
  for (const ranked_process& p : processes_)
    rank += p.ranks[static_cast<std::size_t>(state.memory[p.at])];
  return rank;
}

} // namespace tdmacheck::explore
