#pragma once

#include "document/result.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::replay {

/// The last `most` steps of a run, and its last state.
document::passage story_of(const model_replay& replayed, std::size_t most, int depth = 1);

/// For a reviewer: the run as a table, as far as a page can hold it.
void add_steps(document::result& out, const model_replay& replayed);

} // namespace tdmacheck::replay
