#pragma once

#include "report/html/placement.hpp"

namespace tdmacheck::report::html {

/// Puts names beside nodes, one after another, where they cover no node and no earlier name.
class label_layout {
public:
  label_layout(point picture_size, std::span<const point> nodes, double radius);

  /// The SVG for the name of the node at `centre`, shortened as far as it must be. Nothing if there is no
  /// room, unless it is `essential`, and then it may cover something.
  std::optional<std::string> place(std::string_view name, point centre, bool essential);

private:
  struct box {
    point centre;
    point half;
  };

  [[nodiscard]] bool is_free(const box& wanted) const;

  point size_;
  double radius_;
  std::vector<box> taken_;
};

} // namespace tdmacheck::report::html
