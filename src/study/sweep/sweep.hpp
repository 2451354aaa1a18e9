#pragma once

#include "proof/script.hpp"
#include "study/sweep/grid.hpp"
#include "study/sweep/results_file.hpp"
#include "study/sweep/summary.hpp"

namespace tdmacheck::sweep {

struct options {
  protocol::check_options check{};
  shard part{};
  /// Rows go here as they come. If the file has rows of this grid already, the decided ones are kept.
  std::optional<std::filesystem::path> out{};
  /// Sees every row, in order.
  std::function<void(const row&)> observe{};
  /// Its claims are evaluated at each point.
  const proof::script* lemmas = nullptr;
};

/// Checks every point of a shard, on all the threads of `limits`, in memory that does not grow with the grid.
summary run(const grid& points, const options& chosen, const budget& limits);

} // namespace tdmacheck::sweep
