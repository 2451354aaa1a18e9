#pragma once

#include "network/readers/sheet.hpp"
#include "network/sync_periods.hpp"

namespace tdmacheck::tsch {

/// The file of --sources: a row for each possible time source of a node, and perhaps one without for the
/// root.
class source_table {
public:
  source_table(const setting& file, const settings& given);
  source_table(const source_table&) = delete;
  source_table& operator=(const source_table&) = delete;
  ~source_table() = default;

  /// Each --ignore that names one of its columns.
  [[nodiscard]] std::vector<setting> own_flags(const settings& given) const;
  /// Its nodes, each linked to its sources.
  [[nodiscard]] network::topology as_topology() const;
  /// By node. Gives the nodes what further columns say of them.
  [[nodiscard]] std::vector<std::vector<network::node_id>>
  apply_to(network::topology& graph, network::sync_periods& periods, notes& remarks) const;

private:
  [[nodiscard]] bool has_source(const table::row& r) const;

  setting flag_;
  std::string file_;
  table content_;
  network::legend fields_;
  network::sheet list_;
  std::size_t node_column_ = 0;
  std::size_t source_column_ = 1;
};

} // namespace tdmacheck::tsch
