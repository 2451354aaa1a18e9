#pragma once

#include "drawing/network_map.hpp"
#include "protocols/tsch/offsets/survey.hpp"

namespace tdmacheck::tsch {

/// Adds, for a reviewer, the table of each node's time sources.
void add_sources(document::result& out, const layout& net);

/// Adds, for a reviewer, the map and the table of nodes. `known` may be null.
void add_overview(document::result& out, const configuration& config, const survey* known,
                  std::span<const drawing::failed_link> failed);

} // namespace tdmacheck::tsch
