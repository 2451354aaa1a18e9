#pragma once

#include "network/sync_periods.hpp"

namespace tdmacheck::tsch {

using network::link;
using network::node_id;
using network::topology;

/// A topology with the possible time sources of each node. The points of a sweep share one.
struct layout {
  enum class checked_links : std::uint8_t { all, sources };

  /// Refuses a cycle among the sources, a node with no way to the root, and anything but one root, by name.
  /// The root is the node without a source. A source need not be a neighbour in `nodes`.
  layout(topology nodes, std::vector<std::vector<node_id>> possible_sources, checked_links which);

  topology graph;
  /// Each in node order, without repeats.
  std::vector<std::vector<node_id>> sources;
  node_id root = 0;
  /// Every node comes after its sources.
  std::vector<node_id> order;
  /// The longest way to the root.
  std::vector<std::int64_t> depth;
  checked_links checked;
  /// Those that must hold, each once, with the lower node first. A link to a source is always among them.
  std::vector<link> links;
  /// What files say of single nodes.
  network::sync_periods own_periods{};
};

} // namespace tdmacheck::tsch
