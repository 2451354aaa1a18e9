#pragma once

#include "analysis/grid.hpp"
#include "analysis/sweep_row.hpp"

namespace tdmacheck::report::html {

/// Verdicts over the two settings with the most values, gathered row by row in bounded memory. The other
/// settings get a panel for each combination or, if those are many, share the cells.
class sweep_map {
public:
  explicit sweep_map(const analysis::grid& points);

  void add(const analysis::sweep_row& row);
  [[nodiscard]] std::string markup() const;

private:
  struct cell {
    /// A bit for each verdict.
    std::uint8_t seen = 0;
    /// A bit for each of C1 to C3 that fails at some clique of the cell.
    std::uint8_t failing = 0;
  };
  struct side {
    /// None for the missing side of a single row.
    std::optional<std::size_t> axis;
    std::int64_t values = 1;
    std::int64_t bins = 1;
  };

  [[nodiscard]] std::size_t index_of(std::int64_t panel, std::int64_t x, std::int64_t y) const {
    return static_cast<std::size_t>((panel * down_.bins + y) * across_.bins + x);
  }
  [[nodiscard]] std::string title_of(std::int64_t panel) const;
  [[nodiscard]] std::string axes(double height) const;
  [[nodiscard]] std::string draw(std::int64_t panel) const;

  const analysis::grid& grid_;
  side across_;
  side down_;
  std::vector<std::size_t> others_;
  std::int64_t panels_ = 1;
  std::vector<cell> cells_;
  bool only_cliques_ = true;
};

} // namespace tdmacheck::report::html
