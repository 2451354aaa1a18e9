#pragma once

#include "network/topology.hpp"

namespace tdmacheck::gmac {

using network::arc;
using network::link;
using network::node_id;
using network::topology;

using slot = std::int64_t;

inline constexpr std::int64_t max_frame = 1'000'000'000;

/// Each node's slot, from a list or a CSV file; by default node k sends in slot k.
std::vector<slot> resolve_slots(const setting* tsn, const topology& graph);

/// The file that `resolve_slots` reads.
std::string slot_table(const topology& graph, std::span<const slot> tsn);

/// Refuses an assignment unless the slots that a node hears, and its own, all differ.
void check_collisions(const topology& graph, std::span<const slot> tsn);

} // namespace tdmacheck::gmac
