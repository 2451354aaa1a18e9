#include "study/sweep/verdict_map.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace tdmacheck::sweep {
namespace {

using document::label;
using document::paint;

constexpr std::int64_t most_bins = 120;
constexpr std::int64_t most_panels = 12;

constexpr double picture_width = 900;
constexpr double left_margin = 90;
constexpr double top_margin = 26;
constexpr double bottom_margin = 42;
constexpr double map_width = 770;
constexpr double boundary_width = 3;

document::pen boundary_pen(std::size_t constraint) {
  using dashes = document::pen::dashes;
  constexpr std::array pens{
      document::pen{.stroke = paint::black, .width = boundary_width},
      document::pen{.stroke = paint::blue, .width = boundary_width, .dash = dashes{.drawn = 8, .skipped = 3}},
      document::pen{
          .stroke = paint::purple, .width = boundary_width, .dash = dashes{.drawn = 3, .skipped = 3}}};
  return pens.at(constraint % pens.size());
}

void write(document::picture& out, label words) { out.shapes.push_back({.outline = std::move(words)}); }

} // namespace

paint verdict_map::cell::fill() const {
  if (unknown)
    return paint::dotted;
  if (safe && unsafe)
    return paint::barred;
  if (unsafe)
    return paint::hatched;
  return safe ? paint::sky : paint::white;
}

document::point verdict_map::frame::bottom_left_of(std::int64_t x, std::int64_t y) const {
  return {.x = left_margin + static_cast<double>(x) * cell_width,
          .y = top_margin + height - static_cast<double>(y) * cell_height};
}

verdict_map::verdict_map(const grid& points)
    : grid_(points), others_(points.axes().size()), boundaries_(points.format().constraints().names.size()) {
  assert(boundaries_ <= most_constraints);
  const auto size_of = [&](std::size_t k) { return points.axes()[k].size(); };
  std::iota(others_.begin(), others_.end(), 0);
  std::ranges::stable_sort(others_, std::greater(), size_of);
  across_ = take_longest_axis();
  std::erase_if(others_, [&](std::size_t k) { return size_of(k) == 1; });
  up_ = take_longest_axis();
  const std::int64_t combinations = points.size() / across_.values / up_.values;
  if (combinations <= most_panels)
    panels_ = combinations;
  cells_.resize(static_cast<std::size_t>(panels_ * up_.bins * across_.bins));
}

verdict_map::side verdict_map::take_longest_axis() {
  if (others_.empty())
    return {};
  const std::size_t longest = others_.front();
  others_.erase(others_.begin());
  const std::int64_t values = grid_.axes()[longest].size();
  return {.axis = longest, .values = values, .bins = std::min(values, most_bins)};
}

std::int64_t verdict_map::bin_of(point_id point, const side& along) const {
  if (!along.axis)
    return 0;
  return grid_.index_on(*along.axis, point) * along.bins / along.values;
}

std::size_t verdict_map::index_of(std::int64_t panel, std::int64_t x, std::int64_t y) const {
  assert(panel < panels_ && 0 <= x && x < across_.bins && 0 <= y && y < up_.bins);
  return static_cast<std::size_t>((panel * up_.bins + y) * across_.bins + x);
}

void verdict_map::add(const row& result) {
  std::int64_t panel = 0;
  if (panels_ > 1)
    for (const std::size_t k : others_)
      panel = panel * grid_.axes()[k].size() + grid_.index_on(k, result.point);
  cell& here = cells_[index_of(panel, bin_of(result.point, across_), bin_of(result.point, up_))];
  here.safe |= result.answer == verdict::safe;
  here.unsafe |= result.answer == verdict::unsafe;
  here.unknown |= result.answer == verdict::unknown;
  if (!grid_.format().is_constrained(result))
    boundaries_ = 0;
  for (std::size_t k = 0; k < boundaries_; ++k)
    if (!result.holds(k))
      here.failing.set(k);
}

std::string verdict_map::title_of(std::int64_t panel) const {
  std::vector<std::string> parts(others_.size());
  for (std::size_t k = others_.size(); k > 0; --k) {
    const axis& other = grid_.axes()[others_[k - 1]];
    if (panels_ > 1)
      parts[k - 1] = other.key() + " " + other.at(panel % other.size()).text;
    else
      parts[k - 1] = "every " + other.key();
    panel /= other.size();
  }
  return join(parts, ", ");
}

/// One outline for each paint, since a shape for each cell would make the page large.
void verdict_map::draw_cells(document::picture& out, std::int64_t panel, const frame& area) const {
  constexpr double least_size_with_gaps = 12;
  std::map<paint, document::path> outlines;
  for (std::int64_t y = 0; y < up_.bins; ++y)
    for (std::int64_t x = 0; x < across_.bins; ++x)
      outlines[cells_[index_of(panel, x, y)].fill()]
          .jump_to(area.bottom_left_of(x, y))
          .line_to(area.bottom_left_of(x + 1, y))
          .line_to(area.bottom_left_of(x + 1, y + 1))
          .line_to(area.bottom_left_of(x, y + 1))
          .close();
  const bool has_gaps = std::min(area.cell_width, area.cell_height) > least_size_with_gaps;
  for (auto& [fill, outline] : outlines) {
    const document::pen pen{.fill = fill, .stroke = has_gaps ? paint::white : paint::none};
    out.shapes.push_back({.outline = std::move(outline), .drawn_with = pen, .role = "cells"});
  }
}

void verdict_map::draw_boundary(document::picture& out, std::int64_t panel, const frame& area,
                                std::size_t constraint) const {
  // Side by side, so that boundaries which coincide all show.
  const double shift =
      boundary_width * (static_cast<double>(constraint) - static_cast<double>(boundaries_ - 1) / 2);
  const auto corner = [&](std::int64_t x, std::int64_t y) {
    const document::point exact = area.bottom_left_of(x, y);
    return document::point{.x = exact.x + shift, .y = exact.y + shift};
  };
  const auto differ = [&](const cell& a, const cell& b) {
    return !a.is_empty() && !b.is_empty() && a.failing[constraint] != b.failing[constraint];
  };
  document::path line;
  for (std::int64_t y = 0; y < up_.bins; ++y)
    for (std::int64_t x = 0; x < across_.bins; ++x) {
      const cell& here = cells_[index_of(panel, x, y)];
      if (x > 0 && differ(here, cells_[index_of(panel, x - 1, y)]))
        line.jump_to(corner(x, y)).line_to(corner(x, y + 1));
      if (y > 0 && differ(here, cells_[index_of(panel, x, y - 1)]))
        line.jump_to(corner(x, y)).line_to(corner(x + 1, y));
    }
  if (!line.segments.empty())
    out.shapes.push_back(
        {.outline = std::move(line), .drawn_with = boundary_pen(constraint), .role = "boundary"});
}

/// For some of the bins: how far along the side its middle is, from 0 to 1, and its first value.
std::vector<std::pair<double, std::string>> verdict_map::ticks_of(const side& along) const {
  constexpr std::int64_t most_ticks = 14;
  constexpr std::size_t most_letters = 8;
  const axis& values = grid_.axes()[along.axis.value()];
  const std::int64_t bins_a_tick = (along.bins + most_ticks - 1) / most_ticks;
  std::vector<std::pair<double, std::string>> ticks;
  for (std::int64_t bin = 0; bin < along.bins; bin += bins_a_tick) {
    const std::int64_t first = (bin * along.values + along.bins - 1) / along.bins;
    ticks.emplace_back((static_cast<double>(bin) + 0.5) / static_cast<double>(along.bins),
                       shortened(values.at(first).text, most_letters));
  }
  return ticks;
}

void verdict_map::draw_axes(document::picture& out, const frame& area) const {
  const double bottom = top_margin + area.height;
  if (across_.axis) {
    const double tick_baseline = bottom + 15;
    const double name_baseline = bottom + 33;
    for (const auto& [share, text] : ticks_of(across_))
      write(out, {.text = text,
                  .at = {.x = left_margin + share * map_width, .y = tick_baseline},
                  .aligned = label::anchor::middle});
    write(out, {.text = grid_.axes()[*across_.axis].key(),
                .at = {.x = left_margin + map_width / 2, .y = name_baseline},
                .aligned = label::anchor::middle,
                .bold = true});
  }
  if (up_.axis) {
    constexpr double tick_end = left_margin - 6;
    constexpr double half_a_letter = 4;
    constexpr double name_baseline = 14;
    for (const auto& [share, text] : ticks_of(up_))
      write(out, {.text = text,
                  .at = {.x = tick_end, .y = bottom - share * area.height + half_a_letter},
                  .aligned = label::anchor::end});
    write(out, {.text = grid_.axes()[*up_.axis].key(),
                .at = {.x = name_baseline, .y = top_margin + area.height / 2},
                .aligned = label::anchor::middle,
                .bold = true,
                .reads_upwards = true});
  }
}

document::picture verdict_map::draw(std::int64_t panel) const {
  constexpr double tallest_cell = 34;
  constexpr double tallest_alone = 480;
  constexpr double tallest_of_several = 260;
  constexpr double title_baseline = 16;
  const auto rows = static_cast<double>(up_.bins);
  const double height = std::min(rows * tallest_cell, panels_ > 1 ? tallest_of_several : tallest_alone);
  const frame area{.height = height,
                   .cell_width = map_width / static_cast<double>(across_.bins),
                   .cell_height = height / rows};

  document::picture out{.description = "the map of verdicts",
                        .width = picture_width,
                        .height = top_margin + height + bottom_margin};
  if (!others_.empty())
    write(out, {.text = title_of(panel), .at = {.x = left_margin, .y = title_baseline}, .bold = true});
  draw_cells(out, panel, area);
  for (std::size_t k = 0; k < boundaries_; ++k)
    draw_boundary(out, panel, area, k);
  const document::rectangle border{
      .corner = {.x = left_margin, .y = top_margin}, .width = map_width, .height = height};
  out.shapes.push_back({.outline = border, .drawn_with = {.stroke = paint::slate}});
  draw_axes(out, area);
  return out;
}

std::vector<document::legend_entry> verdict_map::legend() const {
  using entry = document::legend_entry;
  std::vector<entry> entries;
  const auto explain = [&](const cell& sample, const char* meaning) {
    const document::rectangle box{.corner = {}, .width = entry::width, .height = entry::height};
    const document::shape drawn{.outline = box,
                                .drawn_with = {.fill = sample.fill(), .stroke = paint::slate}};
    entries.push_back({.sample = drawn, .meaning = meaning});
  };
  explain({.safe = true}, "safe");
  explain({.unsafe = true}, "unsafe");
  explain({.unknown = true}, "unknown");
  if (has_shared_cells())
    explain({.safe = true, .unsafe = true}, "both");
  explain({}, "invalid, or not checked");
  document::path line;
  line.jump_to({.x = 0, .y = entry::height / 2}).line_to({.x = entry::width, .y = entry::height / 2});
  for (std::size_t k = 0; k < boundaries_; ++k) {
    const document::shape drawn{.outline = line, .drawn_with = boundary_pen(k)};
    entries.push_back({.sample = drawn, .meaning = "boundary of " + grid_.format().constraints().names[k]});
  }
  return entries;
}

void verdict_map::show(document::result& out) const {
  if (has_shared_cells())
    out.add_sentence("A cell stands for several points. It is safe or unsafe only if all of them are, and a "
                     "constraint holds in it only if it holds at all of them.",
                     document::audience::reviewer);
  for (std::int64_t panel = 0; panel < panels_; ++panel) {
    document::picture drawn = draw(panel);
    if (panel == 0)
      drawn.legend = legend();
    out.add(std::move(drawn));
  }
}

} // namespace tdmacheck::sweep
