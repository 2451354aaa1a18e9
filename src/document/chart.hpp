#pragma once

#include "document/picture.hpp"

namespace tdmacheck::document {

/// A line chart. Its points are in the coordinates of the data. What an axis has no place for, such as zero
/// on a logarithmic one, is left out, and leaves a gap in its line.
struct chart {
  struct axis {
    std::string title;
    bool is_logarithmic = false;
  };
  struct series {
    std::string name;
    std::vector<point> points;
    pen drawn_with;
  };
  struct mark {
    point at;
    std::string text;
  };
  /// Horizontal. It is a line if `low` equals `high`.
  struct band {
    double low;
    double high;
    std::string name;
  };

  std::string description;
  axis x;
  axis y;
  std::vector<series> lines;
  std::vector<mark> marks;
  std::vector<band> bands;
};

/// The axes reach round values around all that is shown. The legend has the named lines and bands.
picture picture_of(const chart& plotted);

} // namespace tdmacheck::document
