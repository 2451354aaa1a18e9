#pragma once

#include "study/sweep/grid.hpp"

#include <functional>

namespace tdmacheck::sweep {

/// Where the points of a grid lie on a map over the two settings with the most values. The other settings get
/// a panel for each combination or, if those are many, share the cells. The cells are bounded in number.
class map_layout {
public:
  using cell_id = std::size_t;

  /// `points` must outlive it.
  explicit map_layout(const grid& points);

  [[nodiscard]] std::size_t cells() const {
    return static_cast<std::size_t>(panels_ * up_.bins * across_.bins);
  }
  [[nodiscard]] std::int64_t panels() const { return panels_; }
  [[nodiscard]] bool has_shared_cells() const { return grid_.size() > static_cast<point_id>(cells()); }
  [[nodiscard]] cell_id cell_of(point_id point) const;
  [[nodiscard]] std::vector<cell_id> cells_in(std::int64_t panel) const;
  /// In the picture of its panel.
  [[nodiscard]] document::rectangle box_of(cell_id cell) const;

  /// The panel's cells in their paints, with its title and axes.
  [[nodiscard]] document::picture draw(std::int64_t panel, std::string description,
                                       const std::function<document::paint(cell_id)>& fill_of) const;
  /// The edges of the cells that are `inside`, towards each neighbour that is `outside`. Beyond the map's rim
  /// a neighbour is nothing. The line is moved right and down by `shift`.
  [[nodiscard]] document::path edges(std::int64_t panel, const std::function<bool(cell_id)>& inside,
                                     const std::function<bool(std::optional<cell_id>)>& outside,
                                     double shift = 0) const;

private:
  struct side {
    /// None for the missing side of a single row.
    std::optional<std::size_t> axis{};
    std::int64_t values = 1;
    std::int64_t bins = 1;
  };

  side take_longest_axis();
  [[nodiscard]] std::int64_t bin_of(point_id point, const side& along) const;
  /// Nothing beyond the rim.
  [[nodiscard]] std::optional<cell_id> cell_at(std::int64_t panel, std::int64_t x, std::int64_t y) const;
  [[nodiscard]] document::point bottom_left_of(std::int64_t x, std::int64_t y) const;
  [[nodiscard]] std::string title_of(std::int64_t panel) const;
  [[nodiscard]] std::string name_of(const side& along) const;
  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks_of(const side& along) const;
  void draw_axes(document::picture& out) const;

  const grid& grid_;
  /// The axes that vary and are on neither side, longest first.
  std::vector<std::size_t> others_;
  side across_;
  side up_;
  std::int64_t panels_ = 1;
  /// Of a panel's cells together.
  double height_ = 0;
};

/// A legend's entry for the cells in one paint.
document::legend_entry cell_entry(document::paint fill, std::string meaning);

} // namespace tdmacheck::sweep
