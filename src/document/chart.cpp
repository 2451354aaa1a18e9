#include "document/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

namespace tdmacheck::document {
namespace {

constexpr double width = 900;
constexpr double height = 400;
/// The edges of the plot.
constexpr double left = 80;
constexpr double right = width - 40;
constexpr double top = 24;
constexpr double bottom = height - 50;
constexpr double most_intervals = 10;
constexpr double centre_to_baseline = 4;

/// The least of 1, 2 and 5 times a power of ten that is at least `length`.
double round_step(double length) {
  assert(length > 0);
  const double power = std::pow(10, std::floor(std::log10(length)));
  for (const double factor : {1, 2, 5})
    if (factor * power >= length)
      return factor * power;
  return 10 * power;
}

/// Maps the values of one axis to the picture. It works on the exponents of a logarithmic axis.
class scale {
public:
  struct tick {
    double place;
    std::string text;
  };

  scale(const chart::axis& axis, const std::vector<double>& values, double start, double end)
      : is_logarithmic_(axis.is_logarithmic), start_(start), end_(end) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    bool are_whole = true;
    for (const double value : values) {
      if (!shows(value))
        continue;
      low = std::min(low, linear(value));
      high = std::max(high, linear(value));
      are_whole &= value == std::round(value);
    }
    if (low > high)
      low = high = 0;
    if (low == high) {
      const double room = std::max(1.0, std::abs(low) / most_intervals);
      low -= room;
      high += room;
    }
    step_ = round_step((high - low) / most_intervals);
    if (is_logarithmic_ || are_whole)
      step_ = std::max(step_, 1.0);
    first_ = std::floor(low / step_);
    intervals_ = std::max(1, static_cast<int>(std::ceil(high / step_) - first_));
  }

  [[nodiscard]] bool shows(double value) const { return std::isfinite(linear(value)); }

  [[nodiscard]] double place_of(double value) const {
    assert(shows(value));
    return std::lerp(start_, end_, (linear(value) / step_ - first_) / intervals_);
  }

  /// A band that reaches past what the axis can show ends at its edge.
  [[nodiscard]] double nearest_place_to(double value) const {
    if (shows(value))
      return place_of(value);
    return value > 0 ? end_ : start_;
  }

  [[nodiscard]] std::vector<tick> ticks() const {
    std::vector<tick> all;
    for (int k = 0; k <= intervals_; ++k) {
      const double value = (first_ + k) * step_;
      all.push_back({.place = std::lerp(start_, end_, static_cast<double>(k) / intervals_),
                     .text = is_logarithmic_ ? fmt::format("{:g}", std::pow(10, value))
                                             : fmt::format("{:.10g}", value)});
    }
    return all;
  }

private:
  [[nodiscard]] double linear(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

  bool is_logarithmic_;
  double start_;
  double end_;
  double step_ = 1;
  /// The first tick, in steps.
  double first_ = 0;
  int intervals_ = 1;
};

std::vector<double> values_along(const chart& plotted, double point::*coordinate) {
  std::vector<double> values;
  for (const chart::series& line : plotted.lines)
    for (const point& at : line.points)
      values.push_back(at.*coordinate);
  for (const chart::mark& each : plotted.marks)
    values.push_back(each.at.*coordinate);
  if (coordinate == &point::y)
    for (const chart::band& each : plotted.bands)
      values.insert(values.end(), {each.low, each.high});
  return values;
}

class chart_drawing {
public:
  explicit chart_drawing(const chart& plotted)
      : plotted_(plotted), x_(plotted.x, values_along(plotted, &point::x), left, right),
        y_(plotted.y, values_along(plotted, &point::y), bottom, top), picture_{.description =
                                                                                   plotted.description,
                                                                               .width = width,
                                                                               .height = height} {}

  picture finish() && {
    draw_axes();
    for (std::size_t k = 0; k < plotted_.bands.size(); ++k)
      draw(plotted_.bands[k], k);
    for (const chart::series& line : plotted_.lines)
      draw(line);
    for (const chart::mark& each : plotted_.marks)
      draw(each);
    return std::move(picture_);
  }

private:
  [[nodiscard]] std::optional<point> place_of(point at) const {
    if (!x_.shows(at.x) || !y_.shows(at.y))
      return std::nullopt;
    return point{x_.place_of(at.x), y_.place_of(at.y)};
  }

  void write(label words, const char* role) {
    picture_.shapes.push_back({.outline = std::move(words), .role = role});
  }

  void draw_axes() {
    using anchor = label::anchor;
    path grid;
    for (const auto& [place, text] : x_.ticks()) {
      grid.jump_to({place, top}).line_to({place, bottom});
      write({.text = text, .at = {place, bottom + 18}, .aligned = anchor::middle}, "tick");
    }
    for (const auto& [place, text] : y_.ticks()) {
      grid.jump_to({left, place}).line_to({right, place});
      write({.text = text, .at = {left - 6, place + centre_to_baseline}, .aligned = anchor::end}, "tick");
    }
    picture_.shapes.push_back({std::move(grid), {.stroke = paint::silver, .width = 0.6}});
    picture_.shapes.push_back({path().jump_to({left, top}).line_to({left, bottom}).line_to({right, bottom}),
                               {.stroke = paint::slate}});
    write({.text = plotted_.x.title, .at = {(left + right) / 2, height - 8}, .aligned = anchor::middle},
          "axis");
    write({.text = plotted_.y.title,
           .at = {14, (top + bottom) / 2},
           .aligned = anchor::middle,
           .reads_upwards = true},
          "axis");
  }

  void draw(const chart::band& band, std::size_t number) {
    constexpr std::array fills{paint::sky, paint::dotted, paint::hatched};
    constexpr std::array strokes{paint::charcoal, paint::purple, paint::orange};
    assert(band.low <= band.high);
    const double upper = y_.nearest_place_to(band.high);
    const double lower = y_.nearest_place_to(band.low);
    if (band.low == band.high) {
      const pen dashed{.stroke = strokes.at(number % strokes.size()),
                       .width = 1.5,
                       .dash = pen::dashes{8, 3 * static_cast<double>(number + 1)}};
      picture_.shapes.push_back({path().jump_to({left, upper}).line_to({right, upper}), dashed, "band"});
      add_to_legend(line_entry(dashed, band.name));
      return;
    }
    const pen filled{.fill = fills.at(number % fills.size())};
    // Behind the grid, and behind all else.
    picture_.shapes.insert(picture_.shapes.begin(),
                           {rectangle{{left, upper}, right - left, lower - upper}, filled, "band"});
    add_to_legend({.sample = {rectangle{{0, 0}, legend_entry::width, legend_entry::height}, filled},
                   .meaning = band.name});
  }

  void draw(const chart::series& line) {
    path curve;
    const std::vector<point>& points = line.points;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const std::optional<point> at = place_of(points[k]);
      if (!at)
        continue;
      if (k > 0 && place_of(points[k - 1]))
        curve.line_to(*at);
      else if (k + 1 < points.size() && place_of(points[k + 1]))
        curve.jump_to(*at);
      else // A line through one point would not show.
        picture_.shapes.push_back({circle{*at, line.drawn_with.width + 1}, {.fill = line.drawn_with.stroke}});
    }
    picture_.shapes.push_back({std::move(curve), line.drawn_with, "series"});
    add_to_legend(line_entry(line.drawn_with, line.name));
  }

  void draw(const chart::mark& mark) {
    constexpr double radius = 5;
    const std::optional<point> at = place_of(mark.at);
    if (!at)
      return;
    picture_.shapes.push_back(
        {circle{*at, radius}, {.fill = paint::white, .stroke = paint::black, .width = 2}, "mark"});
    // The text runs towards the middle, where there is room.
    label words{
        .text = mark.text, .at = {at->x + radius, at->y - 2 * radius}, .bold = true, .has_halo = true};
    if (at->x > (left + right) / 2)
      words.aligned = label::anchor::end;
    write(std::move(words), "mark-text");
  }

  void add_to_legend(legend_entry entry) {
    if (!entry.meaning.empty())
      picture_.legend.push_back(std::move(entry));
  }

  const chart& plotted_;
  scale x_;
  scale y_;
  picture picture_;
};

} // namespace

picture picture_of(const chart& plotted) { return chart_drawing(plotted).finish(); }

} // namespace tdmacheck::document
