#pragma once

#include "protocol/finding.hpp"
#include "protocols/gmac/story/cause.hpp"

#include <mutex>

namespace tdmacheck::gmac {

struct explained_run {
  replay_result end;
  std::optional<cause> why{};
  /// Who sent, who was where, and why. None unless it is a violation.
  std::vector<std::string> sentences{};
};

explained_run replay_and_explain(const trace& run);

/// A trace. Only one that replays as a violation can `explain`.
class violating_run final : public protocol::counterexample {
public:
  explicit violating_run(trace run) : run_(std::move(run)) {}

  [[nodiscard]] std::string file_text() const override;
  std::vector<std::string> explain(document::result& out, int depth) const override;
  [[nodiscard]] const trace& run() const { return run_; }
  [[nodiscard]] const explained_run& explained() const;

private:
  trace run_;
  /// A replay can take minutes, so it is made on demand, and once.
  mutable std::once_flag replayed_;
  mutable explained_run explained_;
};

} // namespace tdmacheck::gmac
