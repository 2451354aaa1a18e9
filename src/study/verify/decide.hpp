#pragma once

#include "explore/reach/extremes.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::study {

/// A user's model, with the constants that replace its own.
struct loaded_model {
  const language::source& text;
  const language::typed::document& resolved;
  model::constants constants{};
};

struct property_result {
  enum class answer : std::uint8_t { satisfied, violated, unknown };

  /// What sup or inf found for one quantity.
  struct bound {
    /// As it was written.
    std::string quantity;
    explore::extreme found;
  };
  /// A run, and what the replayer made of it.
  struct replayed_run {
    replay::model_trace trace;
    replay::model_replay story;
  };

  replay::property asked;
  answer verdict = answer::unknown;
  /// Why it is unknown.
  std::string reason{};
  /// The reason is a mistake or an unsupported construct in the input, and not a limit.
  bool refused = false;
  std::vector<std::string> warnings{};
  explore::zone_counts counts{};
  std::vector<bound> bounds{};
  bool supremum = false;
  std::optional<replayed_run> run{};
};

constexpr std::string_view name_of(property_result::answer verdict) {
  return std::array{"satisfied", "violated", "unknown"}[static_cast<std::size_t>(verdict)];
}

/// Decides each property. A mistake in the model is thrown; one in a property is that property's result.
std::vector<property_result> decide_all(const loaded_model& model,
                                        std::span<const replay::property> properties,
                                        const explore::search_options& options, const budget& limits);

} // namespace tdmacheck::study
