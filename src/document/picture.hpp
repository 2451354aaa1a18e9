#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tdmacheck::document {

/// From the top left corner of a picture, to the right and down.
struct point {
  double x = 0;
  double y = 0;
};

/// The hues are Okabe and Ito's, which people with any common colour blindness tell apart. Each use should
/// also differ in width, dash or pattern, for print.
enum class paint : std::uint8_t {
  none,
  white,
  silver,
  grey,
  slate,
  charcoal,
  black,
  sky,
  blue,
  orange,
  vermilion,
  purple,
  hatched, ///< vermilion on a pale ground
  dotted,  ///< slate on a pale ground
  barred,  ///< orange on sky
};

struct pen {
  struct dashes {
    double drawn;
    double skipped;
  };
  paint fill = paint::none;
  paint stroke = paint::none;
  double width = 1;
  std::optional<dashes> dash{};
  bool ends_in_arrow = false;
};

struct path {
  struct segment {
    enum class form : std::uint8_t { jump, line, curve, close };
    form kind;
    point to{};
    /// Of a cubic curve.
    point first_control{};
    point second_control{};
  };
  std::vector<segment> segments{};

  path& jump_to(point to);
  path& line_to(point to);
  path& curve_to(point first_control, point second_control, point to);
  path& close();
};

struct rectangle {
  point corner;
  double width;
  double height;
};

struct circle {
  point centre;
  double radius;
};

struct label {
  enum class anchor : std::uint8_t { start, middle, end };
  std::string text;
  /// On its baseline.
  point at;
  anchor aligned = anchor::start;
  double size = 12;
  bool bold = false;
  /// With a white rim, to be read over anything.
  bool has_halo = false;
  bool reads_upwards = false;
  /// What it is stretched or squeezed to, whatever the font.
  std::optional<double> width{};
};

struct shape {
  std::variant<path, rectangle, circle, label> outline;
  pen drawn_with{};
  /// What it stands for, in one word such as "node".
  std::string role{};
  /// For whoever points at it.
  std::string note{};
  /// If the reader zooms, it keeps its size and stays with this point.
  std::optional<point> pinned_at{};
};

struct legend_entry {
  static constexpr double width = 36;
  static constexpr double height = 14;

  /// Drawn in a box of that size.
  shape sample;
  std::string meaning;
};

/// An entry whose sample is a straight line.
legend_entry line_entry(const pen& drawn_with, std::string meaning);

/// What a picture of nodes and links shows, for a reader who zooms in and picks things out.
struct graph {
  /// By their places in `nodes`.
  using ends = std::pair<std::uint32_t, std::uint32_t>;
  struct node {
    std::string name;
    /// Short enough to stand beside it.
    std::string label;
    std::string note;
    point at;
  };
  struct link {
    ends between;
    std::string note;
  };
  /// Links that are picked out together.
  struct selection {
    std::string title;
    std::vector<ends> links;
  };

  std::vector<node> nodes{};
  /// Each in one direction only.
  std::vector<link> links{};
  std::vector<selection> selections{};
};

struct picture {
  /// What it shows, for whoever cannot see it.
  std::string description{};
  double width = 0;
  double height = 0;
  /// From the back to the front.
  std::vector<shape> shapes{};
  std::vector<legend_entry> legend{};
  /// At most one picture of a result has one.
  std::optional<graph> explorable{};
};

} // namespace tdmacheck::document
