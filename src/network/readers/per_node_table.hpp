#pragma once

#include "network/sync_periods.hpp"
#include "support/table.hpp"

namespace tdmacheck::network {

/// The file of --per-node.
class per_node_table {
public:
  per_node_table(const setting& file, const settings& given);

  /// Each --column ppm=NAME, --column sync-period=NAME and --ignore NAME that names one of its columns.
  [[nodiscard]] std::span<const setting> own_flags() const { return own_flags_; }
  /// Without `periods`, those are unused.
  void apply_to(topology& graph, sync_periods* periods, notes& remarks) const;

private:
  [[nodiscard]] bool has_heading(std::string_view name) const;

  std::string file_;
  table content_;
  std::vector<setting> own_flags_;
};

} // namespace tdmacheck::network
