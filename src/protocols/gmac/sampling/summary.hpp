#pragma once

#include "protocol/answer.hpp"
#include "protocols/gmac/sampling/simulate.hpp"

namespace tdmacheck::gmac::sampling {

/// Adds the section "Simulation", the key `simulated`, and the file for --trace.
void add_outcome(protocol::answer& result, const configuration& config, const outcome& simulated);

} // namespace tdmacheck::gmac::sampling
