#pragma once

#include "analysis/sweep_summary.hpp"
#include "proof/script.hpp"
#include "protocols/gmac/constraints.hpp"

namespace tdmacheck::analysis {

struct sweep_options {
  check_options check{};
  shard part{};
  /// Rows go here as they come. If the file has rows of this grid already, the decided ones are kept.
  std::optional<std::filesystem::path> out{};
  /// Sees every row, in order.
  std::function<void(const sweep_row&)> observe{};
  /// Its claims are evaluated at each point.
  const proof::script* lemmas = nullptr;
  /// The constraints under test.
  std::function<gmac::clique_constraints(const gmac::configuration&)> constraints = gmac::constraints_of;
};

/// Checks every point of a shard, on all the threads of `limits`, in memory that does not grow with the grid.
sweep_summary sweep(const grid& points, const protocol_model& protocol, const sweep_options& options,
                    const budget& limits);

/// Joins complete shards into the file that one run would have written.
sweep_summary merge(std::span<const std::string> files, const std::optional<std::filesystem::path>& out,
                    const budget& limits);

} // namespace tdmacheck::analysis
