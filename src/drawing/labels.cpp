#include "drawing/labels.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tdmacheck::drawing {
namespace {

using document::point;

constexpr double half_text_height = 7.5;
constexpr double centre_to_baseline = 4;
constexpr std::array<std::size_t, 3> lengths_tried{24, 12, 8};
constexpr std::array directions{point{0, 1}, point{0, -1}, point{1, 0}, point{-1, 0}};

/// A page cannot measure its text, so this estimates it in a wide bold font of 12 pixels. The text is then
/// told to take just that much.
double width_of(std::string_view text) {
  constexpr unsigned char first_of_three_bytes = 0xE0; // As in Chinese, whose letters are square.
  double width = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= first_of_three_bytes)
      width += 12;
    else if (std::string_view("mwMW@%").find(letter) != std::string_view::npos)
      width += 11.5;
    else if (std::string_view(" .,:;'!|-()ijlftrIJ").find(letter) != std::string_view::npos)
      width += 4.6;
    else if (std::isupper(byte) != 0)
      width += 8.8;
    else if (begins_letter(letter))
      width += 7.8;
  }
  return width;
}

} // namespace

std::vector<std::string> short_names(std::span<const std::string> names) {
  constexpr std::size_t least_left_out = 8;
  std::string_view shared = names.front();
  for (const std::string& name : names)
    shared = {shared.begin(), std::ranges::mismatch(shared, name).in1};
  const std::size_t separator = shared.find_last_of("-:_./ ");
  if (separator == std::string_view::npos || separator < least_left_out)
    return {names.begin(), names.end()};
  std::vector<std::string> ends;
  for (const std::string& name : names)
    ends.push_back("…" + name.substr(separator + 1));
  return ends;
}

label_layout::label_layout(point far_corner, std::span<const point> nodes, double radius)
    : far_corner_(far_corner), radius_(radius) {
  for (const point& centre : nodes)
    taken_.push_back({.centre = centre, .half_width = radius, .half_height = radius});
}

label_layout::box label_layout::beside(point centre, point direction, std::string_view text) const {
  const double half_width = width_of(text) / 2 + 2;
  return {.centre = {centre.x + direction.x * (radius_ + half_width + 1),
                     centre.y + direction.y * (radius_ + half_text_height + 1)},
          .half_width = half_width,
          .half_height = half_text_height};
}

bool label_layout::is_free(const box& wanted) const {
  const point at = wanted.centre;
  if (at.x < wanted.half_width || at.x + wanted.half_width > far_corner_.x || at.y < wanted.half_height ||
      at.y + wanted.half_height > far_corner_.y)
    return false;
  return std::ranges::all_of(taken_, [&](const box& other) {
    return std::abs(at.x - other.centre.x) >= wanted.half_width + other.half_width ||
           std::abs(at.y - other.centre.y) >= wanted.half_height + other.half_height;
  });
}

document::label label_layout::take(const box& room, std::string text) {
  taken_.push_back(room);
  const double width = width_of(text);
  return {.text = std::move(text),
          .at = {room.centre.x, room.centre.y + centre_to_baseline},
          .aligned = document::label::anchor::middle,
          .bold = true,
          .has_halo = true,
          .width = width};
}

std::optional<document::label> label_layout::label_for(std::string_view name, std::string_view remark,
                                                       point centre, bool essential) {
  for (const std::size_t letters : lengths_tried) {
    const std::string text = shortened(name, letters).append(remark);
    for (const point direction : directions)
      if (const box room = beside(centre, direction, text); is_free(room))
        return take(room, text);
  }
  if (!essential)
    return std::nullopt;
  const std::string text = shortened(name, lengths_tried.back()).append(remark);
  return take(beside(centre, directions.front(), text), text);
}

} // namespace tdmacheck::drawing
