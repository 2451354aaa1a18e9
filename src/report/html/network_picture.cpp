#include "report/html/network_picture.hpp"

#include "report/html/labels.hpp"
#include "report/html/page.hpp"
#include "report/html/placement.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tdmacheck::report::html {
namespace {

using tdma::node_id;

constexpr double width = 900;
constexpr double border = 60;
constexpr std::size_t most_links = 40'000;
constexpr node_id most_nodes = 20'000;
constexpr node_id most_named = 60;

struct link_style {
  double below;
  std::string_view colour;
  double width;
  std::string_view dash;
  std::string_view meaning;

  [[nodiscard]] std::string attributes(double scale) const {
    return fmt::format(R"(stroke="{}" stroke-width="{:.2f}" stroke-dasharray="{}")", colour, width * scale,
                       dash);
  }
};
constexpr std::array link_styles{link_style{1e-300, vermilion, 4, "6 3", "no margin"},
                                 link_style{1, orange, 3.5, "none", "margin below 1 tick"},
                                 link_style{3, blue, 1.8, "none", "1 to 3 ticks"},
                                 link_style{HUGE_VAL, grey, 1, "none", "3 ticks or more"}};

std::string lineage_attributes(bool of_sender) {
  return fmt::format(
      R"svg(fill="none" stroke="{}" stroke-width="2.2" stroke-dasharray="{}" marker-end="url(#{})")svg",
      of_sender ? "#000" : purple, of_sender ? "none" : "2 2", of_sender ? "sender" : "listener");
}

class network_drawing {
public:
  network_drawing(const tdma::configuration& config, const std::optional<lineage::diagnosis>& margins)
      : config_(config), graph_(config.graph()), margins_(margins), places_(places_of(graph_)),
        radius_(std::clamp(130 / std::sqrt(graph_.size()), 1.0, 11.0)) {
    point low = places_[0];
    point high = places_[0];
    for (const point& p : places_) {
      low = {std::min(low[0], p[0]), std::min(low[1], p[1])};
      high = {std::max(high[0], p[0]), std::max(high[1], p[1])};
    }
    const double tallest = graph_.size() <= 12 ? 280 : 700;
    const double scale =
        1 / std::max({(high[0] - low[0]) / (width - 2 * border), (high[1] - low[1]) / tallest, 1e-200});
    for (point& p : places_)
      p = {width / 2 + (p[0] - (low[0] + high[0]) / 2) * scale, border / 2 + (high[1] - p[1]) * scale};
    height_ = (high[1] - low[1]) * scale + border + 10;
  }

  std::string markup() {
    std::string legend;
    std::string picture = links();
    std::set<node_id> named;
    for (std::size_t k = 0; margins_ && k < link_styles.size(); ++k)
      legend +=
          legend_entry("<path d=\"M0 7H36\" " + link_styles[k].attributes(1) + "/>", link_styles[k].meaning);
    if (margins_ && !margins_->sender_lineage.empty()) {
      const lineage::link_margins& worst = margins_->links[0];
      named = {worst.sender, worst.listener, margins_->sender_lineage[0].sender};
      picture += arrows(margins_->sender_lineage, worst.sender, true) +
                 arrows(margins_->listener_lineage, worst.listener, false);
      for (const bool of_sender : {true, false})
        legend +=
            legend_entry("<path d=\"M0 7H35\" " + lineage_attributes(of_sender) + "/>",
                         of_sender ? "lineage of the tightest link's sender, " + graph_.names[worst.sender]
                                   : "lineage of its listener, " + graph_.names[worst.listener]);
    }
    picture += nodes(named);
    return paragraph(fmt::format(
               "{} {}{}{}",
               graph_.positions.empty() ? "The nodes have no positions, so they are placed by their links."
                                        : "The nodes are at their positions, seen from above.",
               radius_ >= 7 ? "The number in a node is its slot." : "Point at a node for its name and slot.",
               unnamed_ != 0 ? fmt::format(" There is no room for {}, which pointing at a node shows.",
                                           counted(unnamed_, "name"))
                             : "",
               std::cmp_greater(graph_.link_count(), drawn_)
                   ? fmt::format(" Of its {}, the {} are drawn.", counted(graph_.link_count(), "link"),
                                 (margins_ ? "tightest " : "first ") + with_thousands(drawn_))
                   : "")) +
           svg(width, height_, "the network", picture) + "<p>" + legend + "</p>\n";
  }

private:
  [[nodiscard]] std::string segment(node_id a, node_id b) const {
    return fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", places_[a][0], places_[a][1], places_[b][0],
                       places_[b][1]);
  }

  std::string links() {
    // In a dense network more lines would show less.
    const std::size_t most = graph_.link_count() > 20 * std::int64_t{graph_.size()}
                                 ? 2 * std::size_t{graph_.size()} + 200
                                 : most_links;
    std::array<std::string, link_styles.size()> paths;
    std::set<tdma::link> seen;
    const auto add = [&](node_id a, node_id b, double margin) {
      if (seen.size() < most && seen.insert(std::minmax(a, b)).second)
        paths.at(static_cast<std::size_t>(std::ranges::count_if(
            link_styles, [&](const link_style& s) { return margin >= s.below; }))) += segment(a, b);
    };
    for (std::size_t k = 0; margins_ && k < margins_->links.size(); ++k) {
      const lineage::link_margins& l = margins_->links[k];
      add(l.sender, l.listener, l.meets && margins_->tail > 0 ? std::min(l.least(), 1e100) : 0);
    }
    for (node_id a = 0; !margins_ && a < graph_.size(); ++a)
      for (const node_id b : graph_.neighbours[a])
        add(a, b, 1e100);
    drawn_ = std::ssize(seen);
    std::string text;
    for (std::size_t k = paths.size(); k-- > 0;)
      text += fmt::format("<path class=\"links\" d=\"{}\" {}/>\n", paths[k],
                          link_styles[k].attributes(std::clamp(radius_ / 8, 0.3, 1.0)));
    return text;
  }

  /// The two lineages bend to opposite sides, so that both show where they share a link.
  [[nodiscard]] std::string arrows(std::span<const lineage::message> messages, node_id end,
                                   bool of_sender) const {
    std::set<tdma::link> hops;
    for (std::size_t k = 0; k < messages.size(); ++k)
      if (k + 1 < messages.size() || messages[k].sender != end)
        hops.emplace(messages[k].sender, k + 1 < messages.size() ? messages[k + 1].sender : end);
    std::string text;
    for (const auto& [from, to] : hops) {
      const point a = places_[from];
      const point b = places_[to];
      const double length = std::hypot(b[0] - a[0], b[1] - a[1]);
      if (from == to) {
        text += fmt::format("<path class=\"lineage\" d=\"M{0:.1f} {1:.1f}a9 9 0 1 {2} 0 8\" {3}/>\n",
                            a[0] + (of_sender ? radius_ : -radius_), a[1] - 4, int{of_sender},
                            lineage_attributes(of_sender));
      } else if (length > 0) {
        const point along{(b[0] - a[0]) / length, (b[1] - a[1]) / length};
        const double bend = std::min(length / 4, 22.0) * (of_sender ? 1 : -1);
        text +=
            fmt::format("<path class=\"lineage\" d=\"M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}\" {}/>\n",
                        a[0], a[1], (a[0] + b[0]) / 2 - along[1] * bend, (a[1] + b[1]) / 2 + along[0] * bend,
                        b[0] - along[0] * radius_, b[1] - along[1] * radius_, lineage_attributes(of_sender));
      }
    }
    return text;
  }

  std::string nodes(const std::set<node_id>& named) {
    std::string text;
    std::vector<node_id> labelled(named.begin(), named.end());
    for (node_id k = 0; k < graph_.size(); ++k) {
      const auto [x, y] = places_[k];
      text += fmt::format("<circle class=\"node\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" fill=\"#fff\" "
                          "stroke=\"#333\" stroke-width=\"{:.1f}\"><title>{}, slot {}</title></circle>\n",
                          x, y, radius_, radius_ / (named.contains(k) ? 3 : 8), escaped(graph_.names[k]),
                          config_.net->tsn[k]);
      if (radius_ >= 7)
        text += fmt::format(
            R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle" font-size="{:.0f}" pointer-events="none">{}</text>)",
            x, y + radius_ / 3, radius_, config_.net->tsn[k]);
      if (graph_.size() <= most_named && !named.contains(k))
        labelled.push_back(k);
    }
    // Among many small nodes a name may cover some; it must still be found.
    label_layout layout({width, height_},
                        graph_.size() <= most_named ? std::span(places_) : std::span<point>(), radius_);
    for (const node_id k : labelled)
      if (const std::optional<std::string> name =
              layout.place(graph_.names[k], places_[k], named.contains(k)))
        text += *name;
      else
        ++unnamed_;
    return text;
  }

  const tdma::configuration& config_;
  const tdma::topology& graph_;
  const std::optional<lineage::diagnosis>& margins_;
  std::vector<point> places_;
  double radius_;
  double height_;
  std::int64_t drawn_ = 0;
  std::int64_t unnamed_ = 0;
};

} // namespace

std::string network_picture(const tdma::configuration& config,
                            const std::optional<lineage::diagnosis>& margins) {
  if (config.graph().size() > most_nodes)
    return paragraph(fmt::format("The network has more than the {} nodes that a picture can show.",
                                 with_thousands(most_nodes)));
  return network_drawing(config, margins).markup();
}

} // namespace tdmacheck::report::html
