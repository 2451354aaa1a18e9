#pragma once

#include "protocols/tsch/offsets/survey.hpp"

namespace tdmacheck::tsch {

/// The nodes and links of one depth.
struct level {
  std::int64_t depth = 0;
  std::int64_t nodes = 0;
  std::int64_t links = 0;
  std::int64_t failing_links = 0;
  std::optional<wide> widest = 0;
};

/// From depth 1 on.
std::vector<level> levels_of(const configuration& config, const survey& known);

/// The places of at most so many of the layout's links, the widest offset first.
std::vector<std::size_t> tightest_links(const survey& known, std::size_t most);

/// What the usual rule gives: the most that a node drifts from a source in a period, and one correction's
/// error. It takes each source to keep still, which only the root does.
wide one_hop_offset(const configuration& config);

} // namespace tdmacheck::tsch
