#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

/// No assignment has fewer, since the slots that a node hears, and its own, all differ.
slot slots_needed(const topology& graph);

/// A proof, in words, that no assignment to `available` slots is both collision-free and safe at any guard.
/// Each holds whatever the faults are.
std::optional<std::string> impossibility(const configuration& config, slot available);

} // namespace tdmacheck::gmac
