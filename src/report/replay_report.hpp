#pragma once

#include "analysis/model_replay.hpp"
#include "report/rendering.hpp"
#include "report/violation.hpp"
#include "tdma/replay.hpp"

namespace tdmacheck::report {

/// Every step with the state that it leads to, then the verdict on the trace.
std::string render_replay(const tdma::trace& run, const explained_run& replayed, style as);
std::string render_replay(const analysis::model_replay& replayed, style as);

/// The last `most` steps of a model's run, and where it ends.
std::string run_text(const analysis::model_replay& replayed, std::size_t most);

} // namespace tdmacheck::report
