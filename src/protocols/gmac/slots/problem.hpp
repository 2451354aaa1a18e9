#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac::lineage {

/// What every chain of one search for slots shares.
struct slot_problem {
  /// `config` must outlive it. Its slots and its guard do not count.
  slot_problem(const configuration& config, slot slots);

  const topology& graph;
  timing time;
  fault_limits faults;
  bool is_ideal;
  slot available;
  /// The nodes whose slots must differ from each node's: its neighbours, and all that its listeners hear.
  std::vector<std::vector<node_id>> rivals;
  /// Each node's listeners, without those on weak links.
  std::vector<std::vector<node_id>> firm_listeners;
  /// For each node, its strongly connected component under the firm links.
  std::vector<std::uint32_t> component;
  /// For each node, whether no firm link enters its component.
  std::vector<bool> in_source_component;
};

} // namespace tdmacheck::gmac::lineage
