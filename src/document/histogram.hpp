#pragma once

#include "document/chart.hpp"
#include "support/offset_counts.hpp"

namespace tdmacheck::document {

/// For a logarithmic axis, since the rare offsets are those that matter.
struct histogram {
  /// Each bar's height is its share of the offsets.
  std::vector<point> outline;
  /// How many neighbouring offsets share a bar.
  std::int64_t bar_width;
  /// Where the bars stand, below the share of a single offset.
  double floor;
};

/// There must be an offset. An offset of 1 is `unit` along the axis.
histogram histogram_of(const offset_counts& offsets, double unit = 1);

} // namespace tdmacheck::document
