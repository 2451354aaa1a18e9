#pragma once

#include "support/settings.hpp"

#include <array>

namespace tdmacheck::network {

/// The keys that say how to read a topology's file.
inline constexpr std::array topology_file_keys{"range", "threshold", "one-way", "column", "ignore"};

/// The settings that `resolve_topology` reads.
std::vector<option> topology_flags();

} // namespace tdmacheck::network
