#pragma once

#include "document/result.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::replay {

/// A run for programs, unfolded: the steps of the named processes, and the states before and after them.
/// Of a very long run it has the end. Null if the run has no legal beginning.
document::value data_of(const model_replay& run, std::span<const std::string> processes);

} // namespace tdmacheck::replay
