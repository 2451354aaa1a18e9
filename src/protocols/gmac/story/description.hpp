#pragma once

#include "document/result.hpp"
#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

std::vector<std::string> assumptions_of(const configuration& config);

/// The share of the time for which the radio is on: all of each active slot.
double duty_cycle(const timing& time);
/// Such as "0.886%".
std::string duty_cycle_text(const timing& time);
/// In one frame.
ticks radio_on_ticks(const timing& time);

/// The network, its timing and its duty cycle in a line each, and the whole configuration as data.
void describe(document::result& out, const configuration& config);
/// The same for one whose slots are not chosen, and so has no duty cycle.
void describe_without_slots(document::result& out, const configuration& config);

/// The network's size and parts and, on a clique, the published constraints.
void add_structure(document::result& out, const configuration& config, const document::demand& wanted);

} // namespace tdmacheck::gmac
