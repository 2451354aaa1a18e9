#include "common/tsch_networks.hpp"

namespace tdmacheck::test {
namespace {

using namespace tsch;

configuration network_of(const std::vector<std::vector<node_id>>& sources,
                         const std::vector<tsch::link>& links) {
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (std::size_t node = 0; node < sources.size(); ++node)
    names.push_back(std::to_string(node));
  return {.net = std::make_shared<const layout>(topology("test", names, links), sources,
                                                layout::checked_links::all),
          .scale = 1'000'000'000,
          .slot = 10'000'000};
}

configuration random_network(random& draw, node_id nodes) {
  const auto root = draw.between<node_id>(0, nodes - 1);
  const auto id = [&](node_id place) { return (root + place) % nodes; };
  std::vector<std::vector<node_id>> sources(nodes);
  std::vector<tsch::link> links;
  for (node_id place = 1; place < nodes; ++place) {
    const node_id first_source = draw.one_in(2) ? place - 1 : draw.between<node_id>(0, place - 1);
    for (node_id earlier = 0; earlier < place; ++earlier) {
      if (earlier == first_source || draw.one_in(4))
        sources[id(place)].push_back(id(earlier));
      if (draw.one_in(2))
        links.emplace_back(id(place), id(earlier));
    }
  }
  return network_of(sources, links);
}

duration random_clamp(random& draw, const configuration& config) {
  const layout& net = *config.net;
  std::vector<duration> worst_ancestor(net.graph.size());
  duration against_root = 0;
  duration against_ancestors = 0;
  for (const node_id node : net.order) {
    if (node == net.root)
      continue;
    for (const node_id source : net.sources[node])
      worst_ancestor[node] =
          std::max({worst_ancestor[node], worst_ancestor[source], config.clocks[source].drift});
    const auto [drift, period] = config.clocks[node];
    against_root = std::max(against_root, period * (drift + config.clocks[net.root].drift));
    against_ancestors = std::max(against_ancestors, period * (drift + worst_ancestor[node]));
  }
  return std::max<duration>(0, draw.between(against_root - 1, against_ancestors + 1));
}

} // namespace

configuration random_tsch(random& draw, const tsch_sizes& most) {
  configuration config = random_network(draw, most.nodes);
  for (node_id node = 0; node < most.nodes; ++node)
    config.clocks.push_back(
        {.drift = draw.between(0, most.drift), .period = draw.between(shortest_period, most.period)});
  // Only a root that is better than another ancestor leaves room between the two bounds on the clamp.
  if (draw.one_in(3))
    config.clocks[config.net->root].drift = 0;
  config.sync_error = draw.between(0, most.sync_error);
  if (!draw.one_in(4))
    config.clamp = random_clamp(draw, config);
  return config;
}

configuration tsch_line(node_id nodes, timekeeping clock, duration window) {
  std::vector<std::vector<node_id>> sources(nodes);
  for (node_id node = 1; node < nodes; ++node)
    sources[node] = {node - 1};
  configuration config = network_of(sources, {});
  config.early = window;
  config.late = window;
  config.clocks.assign(nodes, clock);
  return config;
}

} // namespace tdmacheck::test
