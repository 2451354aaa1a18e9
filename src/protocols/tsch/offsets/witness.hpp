#pragma once

#include "protocols/tsch/offsets/game.hpp"
#include "protocols/tsch/runs/trace.hpp"

namespace tdmacheck::tsch {

/// For a link whose offset has no bound: a chase that passes the window, between the node to blame and its
/// source.
chase runaway_chase(const ideals& ideal, link ends);

/// The run in which the follower's node, as the sender, ends up as far outside the window as the chase
/// allows.
trace run_of(const chase& ways, const configuration& config);

} // namespace tdmacheck::tsch
