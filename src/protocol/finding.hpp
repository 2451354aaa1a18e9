#pragma once

#include "document/result.hpp"
#include "explore/outcome.hpp"
#include "support/verdict.hpp"

namespace tdmacheck::protocol {

/// `messages` is the protocol's own engine; `zones` explores its timed automata.
enum class engine : std::uint8_t { automatic, zones, messages };

constexpr std::string_view name_of(engine used) {
  constexpr std::array names{"auto", "zones", "messages"};
  return names[static_cast<std::size_t>(used)];
}

struct check_options {
  engine chosen = engine::automatic;
  explore::search_options search{};
  /// The verdict is going to be explained, so an engine may keep what helps with that.
  bool is_explained = false;
};

/// A run that has passed a replayer.
class counterexample {
public:
  virtual ~counterexample() = default;

  /// The file that `replay` reads.
  [[nodiscard]] virtual std::string file_text() const = 0;
  /// Adds what happened, indented by `depth`, and for a reviewer its pictures. Returns it in a few sentences.
  virtual std::vector<std::string> explain(document::result& out, int depth) const = 0;
};

/// Which other values of a parameter that is unsafe on both sides fail for the same cause.
struct sides {
  bool smaller = false;
  bool larger = false;
};

/// Why a model is not safe although no state of it breaks the invariant.
enum class vacuity : std::uint8_t {
  none,
  time_lock, ///< `unsafe`, with a run into it
  inactive,  ///< what the invariant speaks of never happens; no run shows that, so the verdict is `unknown`
};

/// What became of one of the queries about a user's own model.
enum class query_answer : std::uint8_t { satisfied, violated, unknown, error };

/// What a check of one configuration found.
struct finding {
  verdict answer = verdict::unknown;
  engine used = engine::zones;
  /// What established the verdict, or why there is none.
  std::string basis{};
  std::optional<explore::zone_counts> zones{};
  /// With `unsafe`, or with a run-time error.
  std::shared_ptr<const counterexample> run{};
  sides affects{};
  /// By measured column of the protocol's sweeps, and infinite where there is no bound. Empty if not known.
  std::vector<double> measures{};
  /// By query of the protocol's sweeps.
  std::vector<query_answer> by_query{};
  vacuity vacuous = vacuity::none;
  /// Set if `run` ends in a run-time error of the model, which makes the model bad input.
  std::optional<std::string> run_time_error{};
};

} // namespace tdmacheck::protocol
