#pragma once

#include "explore/outcome.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/runs/trace.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::analysis {

using namespace replay;

enum class engine : std::uint8_t { automatic, zones, messages };

constexpr std::string_view name_of(engine used) { return used == engine::messages ? "messages" : "zones"; }

/// The protocol's model, parsed once for any number of checks.
struct protocol_model {
  /// The shipped one, or a user's edited copy, in XTA or as `export` writes it in XML.
  explicit protocol_model(const std::optional<std::filesystem::path>& file = std::nullopt);

  bool edited;
  language::source text;
  language::syntax::document written;
  language::typed::document resolved;
};

/// A proof file, or the shipped proof if there is no such file and `name` is its name.
language::source proof_text(const std::filesystem::path& name);

struct check_options {
  engine chosen = engine::automatic;
  explore::search_options search{};
};

/// Why an edited model is not safe although no state of it breaks the invariant.
enum class vacuity : std::uint8_t {
  none,
  time_lock, ///< `unsafe`, with a run into it
  inactive,  ///< a node never sends, or never changes slot; no run shows that, so the verdict is `unknown`
};

struct check_result {
  gmac::configuration config;
  verdict answer = verdict::unknown;
  engine used = engine::zones;
  /// What established the verdict, or why there is none.
  std::string basis{};
  std::optional<explore::statistics> zones{};
  /// With `unsafe` on the shipped model. It has been replayed.
  std::optional<gmac::trace> counterexample{};
  gmac::lineage::guards_affected affects{};
  /// With `unsafe`, or a run-time error, on an edited model. It has been replayed too.
  std::optional<model_trace> model_run{};
  std::optional<model_replay> model_story{};
  /// Only from check_and_diagnose, and not for an edited model, to which the bounds do not apply.
  std::optional<gmac::lineage::diagnosis> margins{};
  /// The file's name, if the model is an edited one.
  std::optional<std::string> edited_model{};
  vacuity vacuous = vacuity::none;
};

check_result check(const gmac::configuration& config, const protocol_model& protocol,
                   const check_options& options, const budget& limits);

check_result check_and_diagnose(const gmac::configuration& config, const protocol_model& protocol,
                                const check_options& options, const budget& limits);

} // namespace tdmacheck::analysis
