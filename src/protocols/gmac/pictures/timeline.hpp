#pragma once

#include "document/result.hpp"
#include "protocols/gmac/runs/trace.hpp"

namespace tdmacheck::gmac {

/// The end of a trace that replays as a violation, node by node, with the pauses between messages folded.
void add_timeline(document::result& out, const trace& run);

} // namespace tdmacheck::gmac
