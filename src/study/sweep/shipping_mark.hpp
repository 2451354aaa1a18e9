#pragma once

#include "study/sweep/map_layout.hpp"
#include "study/sweep/summary.hpp"

namespace tdmacheck::sweep {

/// Finds, row by row, the configuration that is to ship: the configuration file's own values of the settings
/// that flags replaced by ranges. A swept setting of which the file has no one value may have any.
class shipping_mark {
public:
  /// `points` and `layout` must outlive it.
  shipping_mark(const grid& points, const map_layout& layout, const settings& in_file);

  void add(const row& result);
  /// Says what it is and what was found there, or why it is on no map.
  void explain(document::result& out, const summary& whole) const;
  /// Marks it in a panel, and in the picture's legend if there is one. It makes way for numbers in the cells.
  void draw(document::picture& out, std::int64_t panel, bool has_numbers) const;

private:
  /// The file's value on one axis.
  struct own_value {
    std::size_t axis;
    setting written;
    /// As the axis spells it.
    std::string text;
    /// A length may be a time here and a count there, so it is compared in its resolved column.
    std::optional<std::size_t> column{};
  };

  void read(const settings& in_file);
  [[nodiscard]] bool is_at(const row& result) const;
  [[nodiscard]] std::string finding() const;

  const grid& grid_;
  const map_layout& layout_;
  std::vector<own_value> own_;
  /// The swept settings that may have any value.
  std::vector<std::string> open_;
  /// By resolved column.
  std::vector<std::int64_t> resolved_;
  /// Why the file's values cannot be read, if so.
  std::string fault_;
  std::set<map_layout::cell_id> cells_;
  std::set<verdict> answers_;
  extent risk_;
  bool has_unknown_risk_ = false;
};

} // namespace tdmacheck::sweep
