#pragma once

#include "lineage/race.hpp"
#include "lineage/tick_schedule.hpp"
#include "tdma/trace.hpp"

namespace tdmacheck::lineage {

/// Throws limit_reached if a trace of so many steps is too long to build.
void check_trace_length(wide steps);

/// A run of the whole network, from the start, in which the clocks keep the times of a finish. It ends at its
/// first violation, which may come before the one that the race is about.
std::optional<tdma::trace> witness(const tdma::configuration& config, const forest& lineages, const race& r,
                                   const finish& times, const budget& limits);

/// Runs the protocol on given clocks, message by message, up to its first violation before `horizon`.
std::optional<tdma::trace> simulate(const tdma::configuration& config, std::span<const tick_schedule> clocks,
                                    wide horizon, const budget& limits);

} // namespace tdmacheck::lineage
