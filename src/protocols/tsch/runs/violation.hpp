#pragma once

#include "protocol/definition.hpp"
#include "protocols/tsch/runs/trace.hpp"

namespace tdmacheck::tsch {

/// An engine's run to a missed frame.
class violation final : public protocol::counterexample {
public:
  /// Replays it. One that is rejected is a fault of the engine, and throws std::logic_error. Throws
  /// limit_reached at a limit.
  violation(trace run, const budget& limits);

  [[nodiscard]] std::string file_text() const override;
  std::vector<std::string> explain(document::result& out, int depth) const override;
  [[nodiscard]] const trace& run() const { return run_; }

private:
  trace run_;
};

/// The result of `tdmacheck replay`.
protocol::answer replay_trace(const nlohmann::json& written, const std::filesystem::path& file,
                              const protocol::request& asked);

} // namespace tdmacheck::tsch
