#pragma once

#include "document/picture.hpp"
#include "protocols/gmac/messages/diagnosis.hpp"

#include <span>

namespace tdmacheck::gmac {

/// A link, in its tighter direction.
struct ranked_link {
  arc way;
  /// In ticks; infinite if the margins are not known.
  double margin;
};

/// The first `most` links, the tightest first. `margins` may be null.
std::vector<ranked_link> rank_links(const topology& graph, const lineage::diagnosis* margins,
                                    std::size_t most);

/// Links that are drawn alike.
struct link_class {
  std::span<const ranked_link> links;
  document::pen drawn_with;
  std::string meaning;
};

/// The tightest class first; none is empty. Colour is kept for the links without a margin and for the few
/// tightest, so that they stand out however tight the rest are.
std::vector<link_class> classes_of(std::span<const ranked_link> ranked, const configuration& config);

} // namespace tdmacheck::gmac
