#pragma once

#include "network/topology.hpp"

/// Crystal tolerances, in ± ppm.
namespace tdmacheck::network {

inline constexpr int finest_ppm_places = 8;

/// Why a number is no tolerance, if it is none.
std::optional<std::string> broken_tolerance_rule(decimal ppm);

/// What a file says of one node, such as its tolerance.
struct stated_value {
  node_id node;
  std::string_view text;
  /// 0 if it is not known.
  std::size_t line = 0;

  /// The file, with the line if that is known.
  [[nodiscard]] std::string place_in(const std::string& file) const;
};

/// Gives nodes their own tolerances, and refuses one that differs from what its node already has. The
/// separator of the file's cells helps to tell a decimal mark.
void add_tolerances(topology& graph, std::span<const stated_value> stated, const std::string& file,
                    char separator);

/// Whether a cell states the tolerance that a node has of its own.
bool has_tolerance(const topology& graph, node_id node, std::string_view cell);

} // namespace tdmacheck::network
