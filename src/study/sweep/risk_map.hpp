#pragma once

#include "study/sweep/shipping_mark.hpp"

namespace tdmacheck::sweep {

/// The risk, gathered row by row, in greys on a logarithmic scale.
class risk_map {
public:
  /// `layout` must outlive it. The points with a risk of at most `acceptable` are outlined.
  risk_map(const map_layout& layout, std::optional<double> acceptable);

  void add(const row& result);
  /// Adds a picture for each panel.
  void show(document::result& out, const shipping_mark& mark) const;

private:
  struct cell {
    /// Of its points.
    std::optional<double> highest{};
    bool has_unknown = false;

    [[nodiscard]] bool is_known() const { return highest && !has_unknown; }
    [[nodiscard]] document::paint fill(int decades) const;
  };

  [[nodiscard]] int decades_a_shade() const;
  void write_numbers(document::picture& out, std::int64_t panel, int decades) const;
  void outline_acceptable(document::picture& out, std::int64_t panel) const;
  [[nodiscard]] std::vector<document::legend_entry> legend(int decades) const;

  const map_layout& layout_;
  std::optional<double> acceptable_;
  std::vector<cell> cells_;
};

} // namespace tdmacheck::sweep
