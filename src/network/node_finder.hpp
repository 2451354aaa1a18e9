#pragma once

#include "network/name_map.hpp"
#include "network/topology.hpp"
#include "support/table.hpp"

namespace tdmacheck::network {

/// Finds the nodes that a table speaks of: by exact names, and by each loose spelling that only one node has.
class node_finder {
public:
  /// The names must outlive it.
  explicit node_finder(std::span<const std::string> names);

  [[nodiscard]] std::optional<node_id> find(const std::string& name) const;

private:
  std::span<const std::string> names_;
  name_map<node_id> exact_;
  /// Made when a name is first not found as it is.
  mutable name_map<std::optional<node_id>> loose_;
};

/// A table may call the nodes by their names or by the ids beside them, as long as it is clear by which.
node_finder finder_for(std::span<const table::row> body, std::size_t column, const topology& graph,
                       const std::string& file);

} // namespace tdmacheck::network
