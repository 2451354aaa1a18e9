#pragma once

#include "document/picture.hpp"
#include "network/topology.hpp"

#include <functional>
#include <span>

namespace tdmacheck::drawing {

/// A link, in its tighter direction.
struct ranked_link {
  network::arc way;
  /// Infinite if the margins are not known.
  double margin;
};

/// What a protocol's margins mean.
struct margin_scale {
  double fails_below = 0;
  double very_tight_below = 0;
  double tight_below = 0;
  /// Of the links that fail, to follow "3 links ".
  std::string failure{};
  /// A margin with its unit.
  std::function<std::string(double)> text{};
};

/// Links that are drawn alike.
struct link_class {
  std::span<const ranked_link> links;
  document::pen drawn_with;
  std::string meaning;
};

/// The tightest class first; none is empty. Colour is kept for the links without a margin and for the few
/// tightest, so that they stand out however tight the rest are.
std::vector<link_class> classes_of(std::span<const ranked_link> ranked, const margin_scale& scale);

} // namespace tdmacheck::drawing
