#include "protocols/gmac/slots/problem.hpp"

#include "explore/digraph.hpp"

#include <utility>

namespace tdmacheck::gmac::lineage {
namespace {

std::vector<std::vector<node_id>> rivals_in(const topology& graph) {
  constexpr std::size_t max_pairs = 200'000'000;
  std::vector<std::vector<node_id>> rivals(graph.size());
  std::size_t pairs = 0;
  std::vector<node_id> seen_by(graph.size(), graph.size());
  for (node_id node = 0; node < graph.size(); ++node) {
    seen_by[node] = node;
    const auto add = [&](node_id rival) {
      if (std::exchange(seen_by[rival], node) != node)
        rivals[node].push_back(rival);
    };
    for (const node_id neighbour : graph.neighbours[node]) {
      add(neighbour);
      const bool has_all = rivals[node].size() + 1 == graph.size();
      if (!has_all && (graph.is_symmetric() || graph.has({.sender = node, .listener = neighbour})))
        std::ranges::for_each(graph.senders_to(neighbour), add);
    }
    pairs += rivals[node].size();
    if (pairs > max_pairs)
      throw input_error("more than the limit of {} pairs of nodes are within two hops of each other",
                        max_pairs);
  }
  return rivals;
}

} // namespace

slot_problem::slot_problem(const configuration& config, slot slots)
    : graph(config.graph()), time(config.time), faults(config.faults), is_ideal(config.is_ideal()),
      available(slots), rivals(rivals_in(graph)), firm_listeners(graph.size()) {
  std::vector<explore::arc> firm;
  for (node_id sender = 0; sender < graph.size(); ++sender)
    for (const node_id listener : graph.listeners_of(sender))
      if (!graph.is_weak({.sender = sender, .listener = listener})) {
        firm_listeners[sender].push_back(listener);
        firm.emplace_back(sender, listener);
      }
  component = explore::strong_components(graph.size(), firm);
  std::vector<bool> is_entered(graph.size());
  for (const auto& [sender, listener] : firm)
    if (component[sender] != component[listener])
      is_entered[component[listener]] = true;
  for (const std::uint32_t each : component)
    in_source_component.push_back(!is_entered[each]);
}

} // namespace tdmacheck::gmac::lineage
