#pragma once

#include "study/sweep/grid.hpp"

#include <bitset>

namespace tdmacheck::sweep {

/// Verdicts over the two settings with the most values, gathered row by row in bounded memory. The other
/// settings get a panel for each combination or, if those are many, share the cells.
class verdict_map {
public:
  /// `points` must outlive it.
  explicit verdict_map(const grid& points);

  void add(const row& result);
  /// Adds a picture for each panel.
  void show(document::result& out) const;

private:
  static constexpr std::size_t most_constraints = 32;

  /// What occurs at some point of it.
  struct cell {
    bool safe = false;
    bool unsafe = false;
    bool unknown = false;
    std::bitset<most_constraints> failing{};

    [[nodiscard]] bool is_empty() const { return !safe && !unsafe && !unknown; }
    [[nodiscard]] document::paint fill() const;
  };
  struct side {
    /// None for the missing side of a single row.
    std::optional<std::size_t> axis{};
    std::int64_t values = 1;
    std::int64_t bins = 1;
  };
  /// Where a panel's cells lie in its picture.
  struct frame {
    double height;
    double cell_width;
    double cell_height;

    [[nodiscard]] document::point bottom_left_of(std::int64_t x, std::int64_t y) const;
  };

  side take_longest_axis();
  [[nodiscard]] std::int64_t bin_of(point_id point, const side& along) const;
  [[nodiscard]] std::size_t index_of(std::int64_t panel, std::int64_t x, std::int64_t y) const;
  [[nodiscard]] bool has_shared_cells() const { return grid_.size() > std::ssize(cells_); }
  [[nodiscard]] std::string title_of(std::int64_t panel) const;
  [[nodiscard]] document::picture draw(std::int64_t panel) const;
  void draw_cells(document::picture& out, std::int64_t panel, const frame& area) const;
  void draw_boundary(document::picture& out, std::int64_t panel, const frame& area,
                     std::size_t constraint) const;
  void draw_axes(document::picture& out, const frame& area) const;
  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks_of(const side& along) const;
  [[nodiscard]] std::vector<document::legend_entry> legend() const;

  const grid& grid_;
  /// The axes that vary and are on neither side, longest first.
  std::vector<std::size_t> others_;
  side across_;
  side up_;
  std::int64_t panels_ = 1;
  std::vector<cell> cells_;
  /// All the constraints, or none once there is a row that they do not speak of.
  std::size_t boundaries_;
};

} // namespace tdmacheck::sweep
