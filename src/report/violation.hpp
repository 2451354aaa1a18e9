#pragma once

#include "tdma/replay.hpp"

namespace tdmacheck::report {

/// Plain sentences on a trace that replays as a violation: who sent, who was where, and how the clocks ran.
std::vector<std::string> explain(const tdma::trace& run);

/// A time of the trace, with seconds where the tick rate is known.
std::string time_text(tdma::duration time, const tdma::configuration& config);

/// The length of `count` nominal ticks in microseconds, if the tick rate is known.
std::optional<double> microseconds(double count, const tdma::configuration& config);

struct explained_run {
  tdma::replay_result end;
  /// None unless it is a violation.
  std::vector<std::string> sentences{};
};

explained_run replay_and_explain(const tdma::trace& run);

} // namespace tdmacheck::report
