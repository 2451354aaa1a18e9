#include "drawing/link_classes.hpp"

#include "support/text.hpp"

#include <cassert>
#include <cmath>

namespace tdmacheck::drawing {
namespace {

using document::paint;
using document::pen;

/// So many bold links can still be told apart.
constexpr std::size_t most_bold = 30;

std::string meaning_of(std::span<const ranked_link> links, const margin_scale& scale) {
  const std::string count = counted(std::ssize(links), "link");
  if (links.back().margin < scale.fails_below)
    return count + " " + scale.failure;
  const std::string least = scale.text(links.front().margin);
  const std::string greatest = scale.text(links.back().margin);
  if (least == greatest)
    return fmt::format("{} with a margin of {}", count, least);
  return fmt::format("{} with margins from {} to {}", count, least, greatest);
}

} // namespace

std::vector<link_class> classes_of(std::span<const ranked_link> ranked, const margin_scale& scale) {
  assert(std::ranges::is_sorted(ranked, {}, &ranked_link::margin));
  // Of equally tight links, all are bold or none.
  double bold_below = scale.tight_below;
  if (ranked.size() > most_bold)
    bold_below = std::min(bold_below, ranked[most_bold].margin);

  std::vector<link_class> classes;
  const auto take_below = [&](double limit, pen drawn_with) {
    const auto count = static_cast<std::size_t>(
        std::ranges::lower_bound(ranked, limit, {}, &ranked_link::margin) - ranked.begin());
    if (count == 0)
      return;
    if (count > most_bold)
      drawn_with.width = std::min(drawn_with.width, 1.0);
    classes.push_back({.links = ranked.first(count),
                       .drawn_with = drawn_with,
                       .meaning = meaning_of(ranked.first(count), scale)});
    ranked = ranked.subspan(count);
  };
  take_below(scale.fails_below, {.stroke = paint::vermilion, .width = 3, .dash = pen::dashes{6, 3}});
  take_below(std::min(bold_below, scale.very_tight_below), {.stroke = paint::orange, .width = 3.5});
  take_below(bold_below, {.stroke = paint::blue, .width = 1.8});
  const pen plain{.stroke = paint::grey, .width = 0.7};
  take_below(HUGE_VAL, plain);
  if (!ranked.empty())
    classes.push_back({.links = ranked, .drawn_with = plain, .meaning = counted(std::ssize(ranked), "link")});
  return classes;
}

} // namespace tdmacheck::drawing
