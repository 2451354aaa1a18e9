#include "drawing/placement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace tdmacheck::drawing {

using network::node_id;
using network::topology;

namespace {

struct spring {
  node_id a;
  node_id b;
  double hops;
};

/// Another component counts as one hop beyond the farthest node.
std::vector<double> hops_from(node_id source, const topology& graph) {
  std::vector<double> hops(graph.size(), -1);
  std::vector<node_id> order{source};
  hops[source] = 0;
  for (std::size_t k = 0; k < order.size(); ++k)
    for (const node_id next : graph.neighbours[order[k]])
      if (hops[next] < 0)
        hops[order.emplace_back(next)] = hops[order[k]] + 1;
  std::ranges::replace(hops, -1, hops[order.back()] + 2);
  return hops;
}

/// Every node is tied to a few far-apart pivots and to its first neighbours, which keeps the cost linear.
std::vector<spring> springs_of(const topology& graph) {
  std::vector<spring> springs;
  std::vector<double> nearest_pivot(graph.size(), HUGE_VAL);
  for (node_id count = std::min(graph.size(), std::clamp(200'000 / graph.size(), 12U, 200U)); count > 0;
       --count) {
    const auto pivot = static_cast<node_id>(std::ranges::max_element(nearest_pivot) - nearest_pivot.begin());
    const std::vector<double> hops = hops_from(pivot, graph);
    for (node_id k = 0; k < graph.size(); ++k) {
      nearest_pivot[k] = std::min(nearest_pivot[k], hops[k]);
      if (k != pivot)
        springs.push_back({pivot, k, hops[k]});
    }
  }
  for (node_id a = 0; a < graph.size(); ++a)
    for (std::size_t k = 0; k < std::min<std::size_t>(graph.neighbours[a].size(), 8); ++k)
      springs.push_back({a, graph.neighbours[a][k], 1});
  return springs;
}

} // namespace

std::vector<place> places_of(const topology& graph) {
  if (!graph.positions.empty())
    return graph.positions;
  std::vector<place> places;
  for (node_id k = 0; k < graph.size(); ++k) {
    const double angle = 2 * std::numbers::pi * k / graph.size();
    places.push_back({std::sin(angle), std::cos(angle)});
  }
  if (graph.is_clique() || (graph.built_in && graph.source == "ring"))
    return places;
  if (graph.built_in && graph.source == "star") {
    places[0] = {0, 0};
    return places;
  }
  if (graph.built_in && graph.source == "line") {
    const auto columns = static_cast<node_id>(std::max(12.0, std::sqrt(1.5 * graph.size())));
    for (node_id k = 0; k < graph.size(); ++k) {
      const node_id row = k / columns;
      places[k] = {static_cast<double>(row % 2 == 0 ? k % columns : columns - 1 - k % columns),
                   -static_cast<double>(row)};
    }
    return places;
  }

  // Stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman).
  std::vector<spring> springs = springs_of(graph);
  const double widest = std::ranges::max(springs, {}, &spring::hops).hops;
  std::mt19937 draw(1);
  constexpr int rounds = 30;
  for (int round = 0; round < rounds; ++round) {
    const double step = widest * widest * std::pow(0.05 / (widest * widest), round / (rounds - 1.0));
    std::ranges::shuffle(springs, draw);
    for (const auto& [a, b, hops] : springs) {
      const place gap{places[a][0] - places[b][0], places[a][1] - places[b][1]};
      const double length = std::max(std::hypot(gap[0], gap[1]), 1e-9);
      const double pull = std::min(step / (hops * hops), 1.0) * (length - hops) / (2 * length);
      for (const std::size_t axis : {0U, 1U}) {
        places[a][axis] -= pull * gap[axis];
        places[b][axis] += pull * gap[axis];
      }
    }
  }
  return places;
}

} // namespace tdmacheck::drawing
