#include "study/sweep/map_layout.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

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

void write(document::picture& out, label words) { out.shapes.push_back({.outline = std::move(words)}); }

/// A probability reads best as a percentage, and a short time in microseconds.
std::string text_of(const axis& values, std::int64_t index) {
  constexpr double percent = 100;
  const setting value = values.at(index);
  if (values.kind() == protocol::parameter::quantity::probability)
    return fmt::format("{:g}%", percent * value.number().approximate());
  if (values.kind() != protocol::parameter::quantity::time)
    return value.text;
  constexpr double short_below = 0.1;
  constexpr double microseconds_a_second = 1e6;
  if (const std::optional<decimal> seconds = seconds_of(value);
      seconds && seconds->approximate() < short_below)
    return fmt::format("{:g}µs", microseconds_a_second * seconds->approximate());
  return value.text;
}

} // namespace

map_layout::map_layout(const grid& points) : grid_(points), others_(points.axes().size()) {
  constexpr double tallest_cell = 34;
  constexpr double tallest_alone = 480;
  constexpr double tallest_of_several = 260;
  const auto size_of = [&](std::size_t k) { return points.axes()[k].size(); };
  std::iota(others_.begin(), others_.end(), 0);
  std::ranges::stable_sort(others_, std::greater(), size_of);
  across_ = take_longest_axis();
  std::erase_if(others_, [&](std::size_t k) { return size_of(k) == 1; });
  up_ = take_longest_axis();
  const std::int64_t combinations = points.size() / across_.values / up_.values;
  if (combinations <= most_panels)
    panels_ = combinations;
  height_ = std::min(static_cast<double>(up_.bins) * tallest_cell,
                     panels_ > 1 ? tallest_of_several : tallest_alone);
}

map_layout::side map_layout::take_longest_axis() {
  if (others_.empty())
    return {};
  const std::size_t longest = others_.front();
  others_.erase(others_.begin());
  const std::int64_t values = grid_.axes()[longest].size();
  return {.axis = longest, .values = values, .bins = std::min(values, most_bins)};
}

std::int64_t map_layout::bin_of(point_id point, const side& along) const {
  if (!along.axis)
    return 0;
  return grid_.index_on(*along.axis, point) * along.bins / along.values;
}

std::optional<map_layout::cell_id> map_layout::cell_at(std::int64_t panel, std::int64_t x,
                                                       std::int64_t y) const {
  assert(0 <= panel && panel < panels_);
  if (x < 0 || x >= across_.bins || y < 0 || y >= up_.bins)
    return std::nullopt;
  return static_cast<cell_id>((panel * up_.bins + y) * across_.bins + x);
}

map_layout::cell_id map_layout::cell_of(point_id point) const {
  std::int64_t panel = 0;
  if (panels_ > 1)
    for (const std::size_t k : others_)
      panel = panel * grid_.axes()[k].size() + grid_.index_on(k, point);
  return cell_at(panel, bin_of(point, across_), bin_of(point, up_)).value();
}

std::vector<map_layout::cell_id> map_layout::cells_in(std::int64_t panel) const {
  std::vector<cell_id> all(static_cast<std::size_t>(up_.bins * across_.bins));
  std::iota(all.begin(), all.end(), cell_at(panel, 0, 0).value());
  return all;
}

document::point map_layout::bottom_left_of(std::int64_t x, std::int64_t y) const {
  return {.x = left_margin + map_width * static_cast<double>(x) / static_cast<double>(across_.bins),
          .y = top_margin + height_ - height_ * static_cast<double>(y) / static_cast<double>(up_.bins)};
}

document::rectangle map_layout::box_of(cell_id cell) const {
  const auto place = static_cast<std::int64_t>(cell);
  return {.corner = bottom_left_of(place % across_.bins, place / across_.bins % up_.bins + 1),
          .width = map_width / static_cast<double>(across_.bins),
          .height = height_ / static_cast<double>(up_.bins)};
}

std::string map_layout::title_of(std::int64_t panel) const {
  std::vector<std::string> parts(others_.size());
  for (std::size_t k = others_.size(); k > 0; --k) {
    const axis& other = grid_.axes()[others_[k - 1]];
    if (panels_ > 1)
      parts[k - 1] = other.key() + " " + text_of(other, panel % other.size());
    else
      parts[k - 1] = "every " + other.key();
    panel /= other.size();
  }
  return join(parts, ", ");
}

/// With its unit, unless its values are times, which have their own.
std::string map_layout::name_of(const side& along) const {
  const axis& values = grid_.axes()[along.axis.value()];
  if (values.kind() != protocol::parameter::quantity::length || seconds_of(values.at(0)))
    return values.key();
  const std::vector<option> flags = flags_of(grid_.format().swept());
  return fmt::format("{} ({})", values.key(),
                     lower_case(std::ranges::find(flags, values.key(), &option::name)->value));
}

/// For some of the bins: how far along the side its middle is, from 0 to 1, and its first value.
std::vector<std::pair<double, std::string>> map_layout::ticks_of(const side& along) const {
  constexpr std::int64_t most_ticks = 14;
  constexpr std::size_t most_letters = 8;
  const axis& values = grid_.axes()[along.axis.value()];
  const std::int64_t bins_a_tick = (along.bins + most_ticks - 1) / most_ticks;
  std::vector<std::pair<double, std::string>> ticks;
  for (std::int64_t bin = 0; bin < along.bins; bin += bins_a_tick) {
    const std::int64_t first = (bin * along.values + along.bins - 1) / along.bins;
    ticks.emplace_back((static_cast<double>(bin) + 0.5) / static_cast<double>(along.bins),
                       shortened(text_of(values, first), most_letters));
  }
  return ticks;
}

void map_layout::draw_axes(document::picture& out) const {
  const double bottom = top_margin + height_;
  if (across_.axis) {
    const double tick_baseline = bottom + 15;
    const double name_baseline = bottom + 33;
    for (const auto& [share, text] : ticks_of(across_))
      write(out, {.text = text,
                  .at = {.x = left_margin + share * map_width, .y = tick_baseline},
                  .aligned = label::anchor::middle});
    write(out, {.text = name_of(across_),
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
                  .at = {.x = tick_end, .y = bottom - share * height_ + half_a_letter},
                  .aligned = label::anchor::end});
    write(out, {.text = name_of(up_),
                .at = {.x = name_baseline, .y = top_margin + height_ / 2},
                .aligned = label::anchor::middle,
                .bold = true,
                .reads_upwards = true});
  }
}

document::picture map_layout::draw(std::int64_t panel, std::string description,
                                   const std::function<paint(cell_id)>& fill_of) const {
  constexpr double title_baseline = 16;
  constexpr double least_size_with_gaps = 12;
  document::picture out{.description = std::move(description),
                        .width = picture_width,
                        .height = top_margin + height_ + bottom_margin};
  if (!others_.empty())
    write(out, {.text = title_of(panel), .at = {.x = left_margin, .y = title_baseline}, .bold = true});

  // One outline for each paint, since a shape for each cell would make the page large.
  std::map<paint, document::path> outlines;
  for (std::int64_t y = 0; y < up_.bins; ++y)
    for (std::int64_t x = 0; x < across_.bins; ++x)
      outlines[fill_of(cell_at(panel, x, y).value())]
          .jump_to(bottom_left_of(x, y))
          .line_to(bottom_left_of(x + 1, y))
          .line_to(bottom_left_of(x + 1, y + 1))
          .line_to(bottom_left_of(x, y + 1))
          .close();
  const bool has_gaps = std::min(box_of(0).width, box_of(0).height) > least_size_with_gaps;
  for (auto& [fill, outline] : outlines) {
    const document::pen pen{.fill = fill, .stroke = has_gaps ? paint::white : paint::none};
    out.shapes.push_back({.outline = std::move(outline), .drawn_with = pen, .role = "cells"});
  }

  const document::rectangle border{
      .corner = {.x = left_margin, .y = top_margin}, .width = map_width, .height = height_};
  out.shapes.push_back({.outline = border, .drawn_with = {.stroke = paint::slate}});
  draw_axes(out);
  return out;
}

document::path map_layout::edges(std::int64_t panel, const std::function<bool(cell_id)>& inside,
                                 const std::function<bool(std::optional<cell_id>)>& outside,
                                 double shift) const {
  const auto corner = [&](std::int64_t x, std::int64_t y) {
    const document::point exact = bottom_left_of(x, y);
    return document::point{.x = exact.x + shift, .y = exact.y + shift};
  };
  const auto divides = [&](std::optional<cell_id> a, std::optional<cell_id> b) {
    return (a && inside(*a) && outside(b)) || (b && inside(*b) && outside(a));
  };
  document::path line;
  for (std::int64_t y = 0; y <= up_.bins; ++y)
    for (std::int64_t x = 0; x <= across_.bins; ++x) {
      const std::optional<cell_id> here = cell_at(panel, x, y);
      if (divides(here, cell_at(panel, x - 1, y)))
        line.jump_to(corner(x, y)).line_to(corner(x, y + 1));
      if (divides(here, cell_at(panel, x, y - 1)))
        line.jump_to(corner(x, y)).line_to(corner(x + 1, y));
    }
  return line;
}

document::legend_entry cell_entry(paint fill, std::string meaning) {
  using entry = document::legend_entry;
  const document::rectangle box{.corner = {}, .width = entry::width, .height = entry::height};
  const document::shape drawn{.outline = box, .drawn_with = {.fill = fill, .stroke = paint::slate}};
  return {.sample = drawn, .meaning = std::move(meaning)};
}

} // namespace tdmacheck::sweep
