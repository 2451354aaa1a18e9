#pragma once

#include "protocols/gmac/runs/trace.hpp"
#include "protocols/gmac/sampling/random_run.hpp"

namespace tdmacheck::gmac::sampling {

/// Repeats the run that `random` gives, which must end in a violation within `frames`. Returns a trace that
/// has passed the replayer, with the same crystals and as little of the run as still violates.
trace keep_violation(const lossy_network& network, std::int64_t frames, generator random,
                     const budget& limits);

} // namespace tdmacheck::gmac::sampling
