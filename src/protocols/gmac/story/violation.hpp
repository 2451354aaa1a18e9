#pragma once

#include "protocol/finding.hpp"
#include "protocols/gmac/runs/replay.hpp"

namespace tdmacheck::gmac {

struct explained_run {
  replay_result end;
  /// Who sent, who was where, and how the clocks ran. None unless it is a violation.
  std::vector<std::string> sentences{};
};

explained_run replay_and_explain(const trace& run);

/// A trace that replays as a violation.
class violating_run final : public protocol::counterexample {
public:
  explicit violating_run(trace run) : run_(std::move(run)) {}

  [[nodiscard]] std::string file_text() const override;
  std::vector<std::string> explain(document::result& out, int depth) const override;

private:
  trace run_;
};

} // namespace tdmacheck::gmac
