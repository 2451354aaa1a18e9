#pragma once

#include "support/settings.hpp"

#include <array>

namespace tdmacheck::network {

/// The keys that choose the links of a topology's file.
inline constexpr std::array topology_file_keys{"range", "weak-range", "threshold", "weak-threshold",
                                               "one-way"};

/// The keys that say what the columns are, of that file or of the one for --per-node.
inline constexpr std::array column_keys{"column", "ignore"};

/// Set by `count_every_delivering_link`, and never by a user.
inline constexpr const char* every_delivering_key = "every-delivering-link";

/// The settings that `resolve_topology` reads.
std::vector<option> topology_flags();

} // namespace tdmacheck::network
