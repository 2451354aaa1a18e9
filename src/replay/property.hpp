#pragma once

#include "model/goal.hpp"
#include "model/instance.hpp"

namespace tdmacheck::replay {

/// Something to decide about a model, as the user wrote it.
struct property {
  enum class form : std::uint8_t {
    query,     ///< in UPPAAL's query language
    claim,     ///< of one of SPIN's kinds, such as "never:Claim"
    labels,    ///< "a,b": a state with all these labels is reachable
    none,      ///< the whole zone graph can be explored without a run-time error
    time_lock, ///< time never stops for good; only the check of an edited protocol asks it
  };
  static constexpr std::array form_names{"query", "claim", "labels", "none", "time-lock"};

  form kind = form::query;
  language::source text{};
  /// Only weakly fair runs count.
  bool fair = false;

  /// On one line, without comments.
  [[nodiscard]] std::string title() const;
};

/// What a run must show. An observer that the claim needs is added to `system`. Not for sup and inf.
model::goal goal_of(const property& asked, model::instance& system);
/// The same for a query that has been read.
model::goal goal_of(const language::syntax::query& query, bool fair, model::instance& system);

} // namespace tdmacheck::replay
