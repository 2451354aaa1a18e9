#include "study/sweep/risk_map.hpp"

#include <algorithm>
#include <array>

namespace tdmacheck::sweep {
namespace {

using document::paint;
using cell_id = map_layout::cell_id;

/// From a risk just below 1 downwards. They differ in lightness, so that they can be told apart in print.
constexpr std::array shades{paint::black, paint::slate, paint::grey, paint::silver, paint::white};
constexpr paint no_bound = paint::hatched;
constexpr paint no_risk = paint::dotted;

constexpr document::pen outline_pen{.stroke = paint::orange, .width = 3};

bool has_room_for_a_number(const document::rectangle& box) {
  constexpr double least_width = 90;
  constexpr double least_height = 16;
  return box.width >= least_width && box.height >= least_height;
}

/// Where a shade begins, of all but the last.
double least_in(std::size_t shade, int decades) {
  return std::pow(10, -decades * static_cast<int>(shade + 1));
}

} // namespace

risk_map::risk_map(const map_layout& layout, std::optional<double> acceptable)
    : layout_(layout), acceptable_(acceptable), cells_(layout.cells()) {}

void risk_map::add(const row& result) {
  cell& here = cells_[layout_.cell_of(result.point)];
  if (result.risk)
    here.highest = std::max(here.highest.value_or(0), *result.risk);
  else
    here.has_unknown = true;
}

/// The shades reach down to the least risk, unless that is far below any that matters.
int risk_map::decades_a_shade() const {
  constexpr double most_decades = 3;
  double least = 1;
  for (const cell& each : cells_)
    if (each.is_known() && *each.highest > 0)
      least = std::min(least, *each.highest);
  return static_cast<int>(std::clamp(std::ceil(-std::log10(least) / shades.size()), 1.0, most_decades));
}

paint risk_map::cell::fill(int decades) const {
  if (!is_known())
    return no_risk;
  if (*highest >= 1)
    return no_bound;
  std::size_t shade = 0;
  while (shade + 1 < shades.size() && *highest < least_in(shade, decades))
    ++shade;
  return shades.at(shade);
}

void risk_map::write_numbers(document::picture& out, std::int64_t panel, int decades) const {
  constexpr double half_a_letter = 4;
  for (const cell_id id : layout_.cells_in(panel)) {
    const document::rectangle box = layout_.box_of(id);
    if (!cells_[id].is_known())
      continue;
    document::label number{
        .text = fmt::format("{:.3g}", *cells_[id].highest),
        .at = {.x = box.corner.x + box.width / 2, .y = box.corner.y + box.height / 2 + half_a_letter},
        .aligned = document::label::anchor::middle};
    const paint ground = cells_[id].fill(decades);
    number.has_halo = ground == no_bound;
    const bool is_dark = ground == paint::black || ground == paint::slate;
    out.shapes.push_back({.outline = std::move(number),
                          .drawn_with = {.fill = is_dark ? paint::white : paint::black},
                          .role = "risk"});
  }
}

void risk_map::outline_acceptable(document::picture& out, std::int64_t panel) const {
  // Between black edges the line shows on any grey.
  constexpr document::pen edge_pen{.stroke = paint::black, .width = outline_pen.width + 2};
  const auto inside = [&](cell_id id) { return cells_[id].is_known() && cells_[id].highest <= acceptable_; };
  const auto outside = [&](std::optional<cell_id> id) { return !id || !inside(*id); };
  const document::path line = layout_.edges(panel, inside, outside);
  if (line.segments.empty())
    return;
  out.shapes.push_back({.outline = line, .drawn_with = edge_pen});
  out.shapes.push_back({.outline = line, .drawn_with = outline_pen, .role = "acceptable"});
}

std::vector<document::legend_entry> risk_map::legend(int decades) const {
  std::vector<document::legend_entry> entries{cell_entry(no_bound, "1 or more, which bounds nothing")};
  double above = 1;
  for (std::size_t shade = 0; shade + 1 < shades.size(); ++shade) {
    entries.push_back(
        cell_entry(shades.at(shade), fmt::format("{:g} to {:g}", least_in(shade, decades), above)));
    above = least_in(shade, decades);
  }
  entries.push_back(cell_entry(shades.back(), fmt::format("below {:g}", above)));
  entries.push_back(cell_entry(no_risk, "invalid, or not known"));
  if (acceptable_)
    entries.push_back(line_entry(outline_pen, fmt::format("around a risk of at most {:g}", *acceptable_)));
  return entries;
}

void risk_map::show(document::result& out, const shipping_mark& mark) const {
  std::string meaning = "An upper bound on the chance of a violation in one frame.";
  if (layout_.has_shared_cells())
    meaning += " A cell stands for several points, and shows the highest.";
  out.add_sentence(meaning, document::audience::reviewer);
  const int decades = decades_a_shade();
  const bool has_numbers = has_room_for_a_number(layout_.box_of(0));
  for (std::int64_t panel = 0; panel < layout_.panels(); ++panel) {
    document::picture drawn =
        layout_.draw(panel, "the map of risk", [&](cell_id id) { return cells_[id].fill(decades); });
    if (has_numbers)
      write_numbers(drawn, panel, decades);
    if (acceptable_)
      outline_acceptable(drawn, panel);
    if (panel == 0)
      drawn.legend = legend(decades);
    mark.draw(drawn, panel, has_numbers);
    out.add(std::move(drawn));
  }
}

} // namespace tdmacheck::sweep
