#pragma once

#include "document/result.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::replay {

/// For a reviewer: the run's outline as a message sequence chart, and what that leaves out.
void add_chart(document::result& out, const model_replay& run);

} // namespace tdmacheck::replay
