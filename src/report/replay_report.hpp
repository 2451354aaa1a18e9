#pragma once

#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/story/violation.hpp"
#include "replay/model_replay.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

/// The last `most` steps of a model's run, and where it ends.
std::string run_text(const replay::model_replay& replayed, std::size_t most);

} // namespace tdmacheck::report
