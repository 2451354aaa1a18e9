#pragma once

#include "drawing/network_map.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/messages/engine.hpp"

namespace tdmacheck::gmac {

/// What a picture shows beside the nodes and links.
struct network_marks {
  /// For the links' colours, and the two lineages behind the tightest link.
  std::shared_ptr<const lineage::diagnosis> margins{};
  std::shared_ptr<const lineage::critical_nodes> critical{};
  std::vector<drawing::failed_link> failed{};
  /// If there are any, they take the place of the lineages.
  drawing::marked_links singled_out{};
};

/// In ticks.
drawing::margin_scale margin_scale_of(const configuration& config);

void add_network_picture(document::result& out, const configuration& config, const network_marks& marks);

} // namespace tdmacheck::gmac
