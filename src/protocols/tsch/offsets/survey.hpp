#pragma once

#include "protocols/tsch/runs/trace.hpp"
#include "support/budget.hpp"

namespace tdmacheck::tsch {

/// That of its deeper end.
std::int64_t depth_of(link ends, const layout& net);

/// Nothing stands for no bound, which is wider than any.
bool is_wider(std::optional<wide> offset, std::optional<wide> other);

/// The exact worst case of every link. It does not depend on the window.
struct survey {
  /// In the order of the layout's links. Nothing where the offset has no bound.
  std::vector<std::optional<wide>> offsets;
  /// The first link with the widest.
  std::size_t worst = 0;

  [[nodiscard]] std::optional<wide> widest() const { return offsets.at(worst); }
  [[nodiscard]] bool fits(duration window) const { return widest() && widest() <= window; }
};

/// Throws limit_reached at a limit.
survey survey_of(const configuration& config, const budget& limits);

/// Whether its survey would fit its window. Throws limit_reached at a limit.
bool fits_window(const configuration& config, const budget& limits);

/// A run to a missed frame, on the link nearest to the root that does not fit the window; there must be one.
/// It is yet to be replayed. Throws limit_reached at a limit, or if its numbers would pass 64 bits.
trace violating_run(const configuration& config, const survey& known, const budget& limits);

} // namespace tdmacheck::tsch
