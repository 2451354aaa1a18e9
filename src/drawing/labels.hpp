#pragma once

#include "document/picture.hpp"

#include <span>

namespace tdmacheck::drawing {

/// The names without a long beginning that all of them share, as hardware addresses do.
std::vector<std::string> short_names(std::span<const std::string> names);

/// Puts names beside nodes, one after another, where they cover no node and no earlier name.
class label_layout {
public:
  label_layout(document::point far_corner, std::span<const document::point> nodes, double radius);

  /// The name of the node at `centre`, shortened as far as it must be, and then the `remark`. Nothing if
  /// there is no room, unless it is `essential`, and then it may cover something.
  std::optional<document::label> label_for(std::string_view name, std::string_view remark,
                                           document::point centre, bool essential);

private:
  struct box {
    document::point centre;
    double half_width;
    double half_height;
  };

  [[nodiscard]] box beside(document::point centre, document::point direction, std::string_view text) const;
  [[nodiscard]] bool is_free(const box& wanted) const;
  document::label take(const box& room, std::string text);

  document::point far_corner_;
  double radius_;
  std::vector<box> taken_;
};

} // namespace tdmacheck::drawing
