#pragma once

#include "tdma/trace.hpp"

namespace tdmacheck::report::html {

/// The end of a trace that replays as a violation, node by node, with the pauses between messages folded.
std::string timeline(const tdma::trace& run);

} // namespace tdmacheck::report::html
