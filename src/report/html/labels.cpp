#include "report/html/labels.hpp"

#include "report/html/page.hpp"

#include <algorithm>
#include <cmath>

namespace tdmacheck::report::html {
namespace {

constexpr double half_height = 7.5;

/// The page cannot measure its text, so this estimates it in a wide bold font of 12 pixels. The text is then
/// told to take just that much.
double width_of(std::string_view text) {
  double width = 0;
  for (const char letter : text)
    if (const auto byte = static_cast<unsigned char>(letter); byte >= 0xE0)
      width += 12;
    else if (std::string_view("mwMW@%").find(letter) != std::string_view::npos)
      width += 11.5;
    else if (std::string_view(" .,:;'!|-()ijlftrIJ").find(letter) != std::string_view::npos)
      width += 4.6;
    else if ((byte & 0xC0U) != 0x80)
      width += std::isupper(byte) != 0 ? 8.8 : 7.8;
  return width;
}

} // namespace

label_layout::label_layout(point picture_size, std::span<const point> nodes, double radius)
    : size_(picture_size), radius_(radius) {
  for (const point& centre : nodes)
    taken_.push_back({centre, {radius, radius}});
}

bool label_layout::is_free(const box& wanted) const {
  const auto apart = [&](const box& other, std::size_t axis) {
    return std::abs(wanted.centre[axis] - other.centre[axis]) >= wanted.half[axis] + other.half[axis];
  };
  const auto inside = [&](std::size_t axis) {
    return wanted.centre[axis] >= wanted.half[axis] && wanted.centre[axis] + wanted.half[axis] <= size_[axis];
  };
  return inside(0) && inside(1) &&
         std::ranges::all_of(taken_, [&](const box& other) { return apart(other, 0) || apart(other, 1); });
}

std::optional<std::string> label_layout::place(std::string_view name, point centre, bool essential) {
  for (const bool forced : {false, true})
    for (const std::size_t letters : {24U, 12U, 8U})
      for (const point side : {point{0, 1}, point{0, -1}, point{1, 0}, point{-1, 0}}) {
        const std::string text = shortened(name, letters);
        const point half{width_of(text) / 2 + 2, half_height};
        const box wanted{
            {centre[0] + side[0] * (radius_ + half[0] + 1), centre[1] + side[1] * (radius_ + half[1] + 1)},
            half};
        if (forced ? !essential || letters != 8 : !is_free(wanted))
          continue;
        taken_.push_back(wanted);
        return fmt::format(
            "<text class=\"name halo\" x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"middle\" font-weight=\"600\" "
            "textLength=\"{:.1f}\" lengthAdjust=\"spacingAndGlyphs\">{}</text>\n",
            wanted.centre[0], wanted.centre[1] + 4, width_of(text), escaped(text));
      }
  return std::nullopt;
}

} // namespace tdmacheck::report::html
