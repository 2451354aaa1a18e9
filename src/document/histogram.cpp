#include "document/histogram.hpp"

#include "support/numbers.hpp"

#include <cassert>
#include <cmath>

namespace tdmacheck::document {

histogram histogram_of(const offset_counts& offsets, double unit) {
  constexpr std::int64_t most_bars = 120;
  const std::map<std::int64_t, std::int64_t> counts = offsets.counts();
  assert(!counts.empty());
  const auto total = static_cast<double>(offsets.total());
  histogram made{.outline = {},
                 .bar_width = static_cast<std::int64_t>(
                     ceil_div(counts.rbegin()->first - counts.begin()->first + 1, most_bars)),
                 .floor = std::pow(10, -std::ceil(std::log10(2 * total)))};
  std::map<std::int64_t, std::int64_t> bars;
  for (const auto& [offset, count] : counts)
    bars[static_cast<std::int64_t>(floor_div(offset, made.bar_width))] += count;
  for (const auto& [bar, count] : bars) {
    const double left = (static_cast<double>(bar * made.bar_width) - 0.5) * unit;
    const double right = left + static_cast<double>(made.bar_width) * unit;
    const double share = static_cast<double>(count) / total;
    made.outline.insert(made.outline.end(),
                        {{left, made.floor}, {left, share}, {right, share}, {right, made.floor}});
  }
  return made;
}

} // namespace tdmacheck::document
