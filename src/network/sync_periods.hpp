#pragma once

#include "network/tolerances.hpp"

/// How often each node corrects its clock, for a protocol in which nodes differ in that.
namespace tdmacheck::network {

struct sync_period {
  /// Above 0, and whole if it counts slots.
  decimal amount;
  bool in_seconds = false;
};

/// By node; empty if no node has one of its own.
using sync_periods = std::vector<std::optional<sync_period>>;

/// Gives nodes their own periods, as `add_tolerances` does their tolerances. A bare number counts slots.
void add_periods(sync_periods& periods, const topology& graph, std::span<const stated_value> stated,
                 const std::string& file, char separator);

/// `resolve_topology`, which also reads the periods unless `periods` is null. The `excused` flags name
/// columns of another file.
topology resolve_topology(const settings& given, std::span<const setting> excused, sync_periods* periods,
                          notes& remarks);

} // namespace tdmacheck::network
