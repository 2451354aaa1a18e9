#pragma once

#include "study/verify/decide.hpp"

#include <functional>

namespace tdmacheck::study {

/// The properties of a run, the results so far, and the time that is left for the others.
struct docket {
  /// Work that used up its share of the time.
  struct attempt {
    budget::clock::duration took;
    std::function<void()> again;
  };

  const loaded_model& model;
  std::span<const replay::property> properties;
  const explore::search_options& options;
  const budget& limits;
  /// By property.
  std::vector<std::optional<property_result>> results{properties.size()};
  std::vector<attempt> cut_short{};

  /// What `count` of the open properties may spend. Each has an equal share of the time that is left, so that
  /// a hard one does not starve those after it.
  [[nodiscard]] budget share_for(std::size_t count) const;
  /// Decides an open property by searches of its own.
  void decide_alone(std::size_t property);
  /// Repeats each attempt for which more time is left than it had, the quickest first.
  void try_again();
};

} // namespace tdmacheck::study
