#pragma once

#include "explore/extremes.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::analysis {
using namespace replay;

struct property_result {
  enum class answer : std::uint8_t { satisfied, violated, unknown };

  property asked;
  answer verdict = answer::unknown;
  /// Why it is unknown.
  std::string reason{};
  /// The reason is a mistake or an unsupported construct in the input, and not a limit.
  bool refused = false;
  std::vector<std::string> warnings{};
  explore::statistics counts{};
  /// For sup and inf, each quantity as it was written.
  std::vector<std::pair<std::string, explore::extreme>> extremes{};
  bool supremum = false;
  /// It has been replayed.
  std::optional<model_trace> trace{};
  std::optional<model_replay> story{};
};

constexpr std::string_view name_of(property_result::answer verdict) {
  return std::array{"satisfied", "violated", "unknown"}[static_cast<std::size_t>(verdict)];
}

struct subject {
  language::source text;
  language::typed::document resolved;
  model::constants constants{};
};

/// Decides each property. They share the time, so that a hard one does not starve those after it. A mistake
/// in the model is thrown; one in a property is that property's result.
std::vector<property_result> verify(const subject& model, std::span<const property> properties,
                                    const explore::search_options& options, const budget& limits);

} // namespace tdmacheck::analysis
