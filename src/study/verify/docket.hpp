#pragma once

#include "study/verify/decide.hpp"

namespace tdmacheck::study {

/// The properties of a run, the results so far, and the time that is left for the others.
struct docket {
  const loaded_model& model;
  std::span<const replay::property> properties;
  const explore::search_options& options;
  const budget& limits;
  /// By property.
  std::vector<std::optional<property_result>> results{properties.size()};

  /// What `count` of the open properties may spend. Each has an equal share of the time that is left, so that
  /// a hard one does not starve those after it.
  [[nodiscard]] budget share_for(std::size_t count) const;
};

} // namespace tdmacheck::study
