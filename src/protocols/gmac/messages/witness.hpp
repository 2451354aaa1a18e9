#pragma once

#include "protocols/gmac/messages/race.hpp"
#include "protocols/gmac/messages/tick_schedule.hpp"
#include "protocols/gmac/runs/trace.hpp"

namespace tdmacheck::gmac::lineage {

/// Throws limit_reached if a run in which nodes hear or send so often is too long to simulate.
void check_run_length(wide receptions);

/// A run of the whole network, from the start, in which the clocks keep the times of a finish. It ends at its
/// first violation, which may come before the one that the race is about. With `most_listed` steps or more it
/// has clocks instead.
std::optional<trace> witness(const configuration& config, const timetable& receptions, const race& r,
                             const finish& times, std::size_t most_listed, const budget& limits);

/// Runs the protocol on given clocks and faults, message by message, up to its first violation before
/// `horizon`.
std::optional<trace> simulate(const configuration& config, std::span<const tick_schedule> clocks,
                              const mishaps& faults, wide horizon, std::size_t most_listed,
                              const budget& limits);

} // namespace tdmacheck::gmac::lineage
