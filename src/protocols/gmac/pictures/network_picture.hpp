#pragma once

#include "document/result.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"
#include "protocols/gmac/messages/engine.hpp"

namespace tdmacheck::gmac {

/// Links that stand out in a picture. The reader can pick them out with one click.
struct marked_links {
  std::vector<arc> links;
  /// For the legend, such as "the riskiest links".
  std::string meaning;
};

struct failed_link {
  arc way;
  /// Such as "at guard = 2 ticks", or empty.
  std::string where;
};

/// What a picture shows beside the nodes and links.
struct network_marks {
  /// For the links' colours, and the two lineages behind the tightest link.
  std::shared_ptr<const lineage::diagnosis> margins{};
  std::shared_ptr<const lineage::critical_nodes> critical{};
  std::vector<failed_link> failed{};
  /// If there are any, they take the place of the lineages.
  marked_links singled_out{};
};

bool fits_in_a_picture(const topology& graph);

void add_network_picture(document::result& out, const configuration& config, const network_marks& marks);

} // namespace tdmacheck::gmac
