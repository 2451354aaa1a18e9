#include "protocols/gmac/pictures/link_classes.hpp"

#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <cassert>
#include <set>

namespace tdmacheck::gmac {
namespace {

using document::paint;
using document::pen;

/// So many bold links can still be told apart.
constexpr std::size_t most_bold = 30;
constexpr double very_tight_below = 1;
constexpr double tight_below = 3;

std::string meaning_of(std::span<const ranked_link> links, const configuration& config) {
  const std::string count = counted(std::ssize(links), "link");
  if (links.back().margin <= 0)
    return count + " with no margin";
  const std::string least = margin_text(links.front().margin, config);
  const std::string greatest = margin_text(links.back().margin, config);
  if (least == greatest)
    return fmt::format("{} with a margin of {}", count, least);
  return fmt::format("{} with margins from {} to {}", count, least, greatest);
}

} // namespace

std::vector<ranked_link> rank_links(const topology& graph, const lineage::diagnosis* margins,
                                    std::size_t most) {
  std::vector<ranked_link> ranked;
  std::set<link> seen;
  const auto add = [&](arc way, double margin) {
    if (ranked.size() < most && seen.insert(std::minmax(way.sender, way.listener)).second)
      ranked.push_back({.way = way, .margin = margin});
  };
  if (margins == nullptr) {
    for (node_id sender = 0; sender < graph.size(); ++sender)
      for (const node_id listener : graph.listeners_of(sender))
        add({sender, listener}, HUGE_VAL);
    return ranked;
  }
  std::vector<lineage::link_margins> directions = margins->links;
  std::ranges::sort(directions, {}, [](const lineage::link_margins& each) {
    return std::tuple(lineage::overall_margin(each), each.sender, each.listener);
  });
  for (const lineage::link_margins& each : directions)
    add({each.sender, each.listener}, lineage::overall_margin(each));
  return ranked;
}

std::vector<link_class> classes_of(std::span<const ranked_link> ranked, const configuration& config) {
  assert(std::ranges::is_sorted(ranked, {}, &ranked_link::margin));
  // Of equally tight links, all are bold or none.
  double bold_below = tight_below;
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
                       .meaning = meaning_of(ranked.first(count), config)});
    ranked = ranked.subspan(count);
  };
  const double just_above_zero = std::nextafter(0.0, 1.0);
  take_below(just_above_zero, {.stroke = paint::vermilion, .width = 3, .dash = pen::dashes{6, 3}});
  take_below(std::min(bold_below, very_tight_below), {.stroke = paint::orange, .width = 3.5});
  take_below(bold_below, {.stroke = paint::blue, .width = 1.8});
  const pen plain{.stroke = paint::grey, .width = 0.7};
  take_below(HUGE_VAL, plain);
  if (!ranked.empty())
    classes.push_back({.links = ranked, .drawn_with = plain, .meaning = counted(std::ssize(ranked), "link")});
  return classes;
}

} // namespace tdmacheck::gmac
