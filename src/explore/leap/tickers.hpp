#pragma once

#include "explore/semantics/edge_index.hpp"
#include "explore/semantics/ticks.hpp"

namespace tdmacheck::explore {

/// A location with the invariant `x <= max` and a loop whose guard asks of the clocks only `x >= min`.
struct ticker {
  model::process_id owner;
  model::location_id location;
  period every;
  /// The edges from there with that guard on the clocks. Only their integer tests tell them apart.
  std::vector<const edge_index::edge_entry*> edges;
};

/// All of a network, by owner. There are none if anything but guards and invariants decides when a tick may
/// come, or what it does: priorities, an observer, stopwatches or synchronisation vectors.
std::vector<ticker> find_tickers(const edge_index& index);

} // namespace tdmacheck::explore
