#include "protocols/gmac/slots/colouring.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace tdmacheck::gmac::lineage {
namespace {

constexpr slot unset = -1;

/// The component of `root` in breadth-first order, with each node's hops from it in `hops`.
std::vector<node_id> outwards(const topology& graph, node_id root, std::vector<std::int64_t>& hops) {
  std::vector<node_id> order{root};
  hops[root] = 0;
  for (std::size_t k = 0; k < order.size(); ++k)
    for (const node_id next : graph.neighbours[order[k]])
      if (hops[next] == unset) {
        hops[next] = hops[order[k]] + 1;
        order.push_back(next);
      }
  return order;
}

/// Some node about as far from all others as any.
node_id near_centre(const topology& graph, node_id start, std::vector<std::int64_t>& hops, dice& random) {
  std::vector<node_id> members;
  std::map<node_id, std::int64_t> farthest;
  for (int round = 0; round < 5; ++round) {
    members = outwards(graph, start, hops);
    for (const node_id k : members)
      farthest[k] = std::max(farthest[k], std::exchange(hops[k], unset));
    start = round % 2 == 0 ? members.back() : members[random.below(members.size())];
  }
  for (auto& entry : farthest)
    entry.second = entry.second * 64 + random.below(96);
  return std::ranges::min(members, {}, [&](node_id k) { return farthest[k]; });
}

} // namespace

std::vector<slot> wavefront(const slot_problem& problem, dice& random, const budget& limits) {
  const topology& graph = problem.graph;
  std::vector<slot> tsn(graph.size(), unset);
  std::vector<std::int64_t> hops(graph.size(), unset);
  // Nodes that reach many new ones go first, so that the wave crosses the network in few hops.
  const double haste = random.fraction();
  for (node_id start = 0; start < graph.size(); ++start) {
    if (tsn[start] != unset)
      continue;
    const node_id root = near_centre(graph, start, hops, random);
    outwards(graph, root, hops);
    using offer = std::tuple<slot, double, node_id>;
    std::priority_queue<offer, std::vector<offer>, std::greater<>> offers;
    std::vector<slot> taken;
    for (offers.emplace(0, 0, root); !offers.empty();) {
      const auto [earliest, rank, node] = offers.top();
      offers.pop();
      if (tsn[node] != unset)
        continue;
      if (limits.expired())
        return {};
      taken.clear();
      for (const node_id rival : problem.rivals[node])
        taken.push_back(tsn[rival]);
      std::ranges::sort(taken);
      slot wanted = earliest;
      while (wanted < earliest + problem.available &&
             std::ranges::binary_search(taken, wanted % problem.available))
        ++wanted;
      if (wanted != earliest && wanted != earliest + problem.available) {
        offers.emplace(wanted, rank, node);
        continue;
      }
      tsn[node] = earliest % problem.available;
      for (const node_id next : graph.neighbours[node])
        if (tsn[next] == unset) {
          const auto onward =
              std::ranges::count_if(graph.neighbours[next], [&](node_id k) { return hops[k] > hops[next]; });
          const double share =
              static_cast<double>(onward) / static_cast<double>(graph.neighbours[next].size());
          offers.emplace(earliest + 1,
                         static_cast<double>(hops[next]) * (1 - 2 * haste) - share + random.fraction() / 2,
                         next);
        }
    }
  }
  return tsn;
}

bool remove_collisions(const slot_problem& problem, std::vector<slot>& tsn, dice& random,
                       const budget& limits) {
  const auto collides = [&](node_id node) {
    return std::ranges::any_of(problem.rivals[node], [&](node_id rival) { return tsn[rival] == tsn[node]; });
  };
  std::vector<node_id> suspects;
  for (node_id node = 0; node < tsn.size(); ++node)
    if (collides(node))
      suspects.push_back(node);
  std::vector<std::int64_t> scores;
  for (std::size_t tries = 50'000 + 50 * tsn.size(); !suspects.empty(); --tries) {
    if (tries == 0 || limits.expired())
      return false;
    std::swap(suspects[random.below(suspects.size())], suspects.back());
    const node_id node = suspects.back();
    suspects.pop_back();
    if (!collides(node))
      continue;
    // The slot with the fewest rivals, with enough noise to leave a dead end.
    scores.resize(static_cast<std::size_t>(problem.available));
    const int noise = random.below(30) == 0 ? 256 : 64;
    std::ranges::generate(scores, [&] { return random.below(noise); });
    for (const node_id rival : problem.rivals[node])
      scores[static_cast<std::size_t>(tsn[rival])] += 64;
    tsn[node] = std::ranges::min_element(scores) - scores.begin();
    for (const node_id rival : problem.rivals[node])
      if (tsn[rival] == tsn[node])
        suspects.insert(suspects.end(), {rival, node});
  }
  return true;
}

} // namespace tdmacheck::gmac::lineage
