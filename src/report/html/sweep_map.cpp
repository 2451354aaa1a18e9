#include "report/html/sweep_map.hpp"

#include "report/html/page.hpp"
#include "support/text.hpp"

#include <numeric>

namespace tdmacheck::report::html {
namespace {

constexpr std::int64_t most_bins = 120;
constexpr std::int64_t most_panels = 12;
constexpr double left = 90;
constexpr double top = 26;
constexpr double span = 770;

constexpr std::uint8_t bit(verdict answer) {
  return static_cast<std::uint8_t>(1U << static_cast<unsigned>(answer));
}

std::string_view fill_of(std::uint8_t seen) {
  return seen == 0                             ? "#fff"
         : (seen & bit(verdict::unknown)) != 0 ? "url(#dotted)"
         : seen == bit(verdict::safe)          ? sky
         : seen == bit(verdict::unsafe)        ? "url(#hatched)"
                                               : "url(#barred)";
}

std::string boundary_attributes(std::size_t constraint) {
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="3" stroke-dasharray="{}")",
                     std::array<std::string_view, 3>{"#000", blue, purple}.at(constraint),
                     std::array{"none", "8 3", "3 3"}.at(constraint));
}

} // namespace

sweep_map::sweep_map(const analysis::grid& points) : grid_(points), others_(points.axes().size()) {
  const auto size_of = [&](std::size_t k) { return points.axes()[k].size(); };
  std::iota(others_.begin(), others_.end(), 0);
  std::ranges::stable_sort(others_, std::greater(), size_of);
  for (side* next : {&across_, &down_})
    if (!others_.empty() && (next == &across_ || size_of(others_[0]) > 1)) {
      *next = {others_[0], size_of(others_[0]), std::min(size_of(others_[0]), most_bins)};
      others_.erase(others_.begin());
    }
  std::erase_if(others_, [&](std::size_t k) { return size_of(k) == 1; });
  if (const std::int64_t combinations = points.size() / across_.values / down_.values;
      combinations <= most_panels)
    panels_ = combinations;
  cells_.resize(index_of(panels_, 0, 0));
}

void sweep_map::add(const analysis::sweep_row& row) {
  const auto bin_on = [&](const side& s) {
    return s.axis ? grid_.index_on(*s.axis, row.point) * s.bins / s.values : 0;
  };
  std::int64_t panel = 0;
  for (const std::size_t k : others_)
    panel = (panel * grid_.axes()[k].size() + grid_.index_on(k, row.point)) % panels_;
  cell& c = cells_[index_of(panel, bin_on(across_), bin_on(down_))];
  c.seen |= bit(row.answer);
  for (unsigned k = 0; k < 3; ++k)
    c.failing |= static_cast<std::uint8_t>(row.holds(k) ? 0 : 1U << k);
  only_cliques_ &= row.clique;
}

std::string sweep_map::title_of(std::int64_t panel) const {
  std::vector<std::string> parts;
  for (auto k = others_.rbegin(); k != others_.rend(); ++k) {
    const analysis::axis& a = grid_.axes()[*k];
    parts.insert(parts.begin(),
                 panels_ > 1 ? a.key() + " " + a.at(panel % a.size()).text : "every " + a.key());
    panel /= a.size();
  }
  return join(parts, ", ");
}

std::string sweep_map::axes(double height) const {
  std::string text;
  for (const side* s : {&across_, &down_}) {
    if (!s->axis)
      continue;
    const analysis::axis& a = grid_.axes()[*s->axis];
    for (std::int64_t bin = 0; bin < s->bins; bin += (s->bins + 13) / 14) {
      const double along = (static_cast<double>(bin) + 0.5) / static_cast<double>(s->bins);
      text += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)",
                          s == &across_ ? left + along * span : left - 6,
                          s == &across_ ? top + height + 15 : top + height * (1 - along) + 4,
                          s == &across_ ? "middle" : "end",
                          label(a.at((bin * s->values + s->bins - 1) / s->bins).text, 8));
    }
    text += fmt::format(
        R"svg(<text transform="translate({:.0f} {:.0f}) rotate({})" text-anchor="middle" font-weight="600">{}</text>)svg",
        s == &across_ ? left + span / 2 : 14, s == &across_ ? top + height + 33 : top + height / 2,
        s == &across_ ? 0 : -90, a.key());
  }
  return text;
}

std::string sweep_map::draw(std::int64_t panel) const {
  const double height = std::min(static_cast<double>(down_.bins) * 34, panels_ > 1 ? 260.0 : 480.0);
  const double wide = span / static_cast<double>(across_.bins);
  const double high = height / static_cast<double>(down_.bins);
  std::map<std::string_view, std::string> areas;
  std::array<std::string, 3> boundaries;
  for (std::int64_t y = 0; y < down_.bins; ++y)
    for (std::int64_t x = 0; x < across_.bins; ++x) {
      const cell& here = cells_[index_of(panel, x, y)];
      const double at_x = left + static_cast<double>(x) * wide;
      const double at_y = top + height - static_cast<double>(y) * high;
      areas[fill_of(here.seen)] +=
          fmt::format("M{0:.1f} {1:.1f}h{2:.2f}v-{3:.2f}h-{2:.2f}z", at_x, at_y, wide, high);
      for (unsigned k = 0; k < 3 && only_cliques_ && here.seen != 0; ++k) {
        const auto differs = [&](const cell& other) {
          return other.seen != 0 && ((other.failing ^ here.failing) >> k & 1U) != 0;
        };
        // Side by side, so that boundaries which coincide all show.
        const double shift = 3.0 * k - 3;
        if (x > 0 && differs(cells_[index_of(panel, x - 1, y)]))
          boundaries.at(k) += fmt::format("M{:.1f} {:.1f}v-{:.2f}", at_x + shift, at_y + shift, high);
        if (y > 0 && differs(cells_[index_of(panel, x, y - 1)]))
          boundaries.at(k) += fmt::format("M{:.1f} {:.1f}h{:.2f}", at_x + shift, at_y + shift, wide);
      }
    }
  std::string picture =
      fmt::format(R"(<text x="{}" y="16" font-weight="600">{}</text>)", left, escaped(title_of(panel)));
  for (const auto& [fill, outline] : areas)
    picture +=
        fmt::format("<path class=\"cells\" d=\"{}\" fill=\"{}\" stroke=\"#fff\" stroke-width=\"{}\"/>\n",
                    outline, fill, std::min(wide, high) > 12 ? 1 : 0);
  for (std::size_t k = 0; k < 3; ++k)
    if (!boundaries.at(k).empty())
      picture +=
          fmt::format("<path class=\"boundary\" d=\"{}\" {}/>\n", boundaries.at(k), boundary_attributes(k));
  picture += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#555"/>)", left,
                         top, span, height);
  return svg(900, top + height + 42, "the map of verdicts", picture + axes(height));
}

std::string sweep_map::markup() const {
  const bool shared = grid_.size() > std::ssize(cells_);
  std::string text =
      shared ? paragraph("A cell stands for several points. It is safe or unsafe only if all of them are, "
                         "and a constraint holds in it only if it holds at all of them.")
             : "";
  text += "<p>";
  const auto add = [&](std::uint8_t seen, std::string_view meaning) {
    text += legend_entry(
        fmt::format(R"(<rect width="36" height="14" fill="{}" stroke="#555"/>)", fill_of(seen)), meaning);
  };
  for (const verdict answer : {verdict::safe, verdict::unsafe, verdict::unknown})
    add(bit(answer), name_of(answer));
  if (shared)
    add(bit(verdict::safe) | bit(verdict::unsafe), "both");
  add(0, "invalid, or not checked");
  for (std::size_t k = 0; only_cliques_ && k < 3; ++k)
    text += legend_entry("<path d=\"M0 7H36\" " + boundary_attributes(k) + "/>",
                         fmt::format("boundary of C{}", k + 1));
  text += "</p>\n";
  for (std::int64_t panel = 0; panel < panels_; ++panel)
    text += draw(panel);
  return text;
}

} // namespace tdmacheck::report::html
