#include "protocols/gmac/pictures/network_picture.hpp"

#include "protocols/gmac/pictures/labels.hpp"
#include "protocols/gmac/pictures/placement.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tdmacheck::gmac {
namespace {

using document::paint;
using document::path;
using document::pen;
using document::point;

constexpr double width = 900;
constexpr double border = 60;
constexpr std::size_t most_links = 40'000;
constexpr node_id most_nodes = 20'000;
constexpr node_id most_named = 60;
/// A smaller node has no room for its slot's number.
constexpr double least_radius_for_slot = 7;

constexpr point legend_centre{document::legend_entry::width / 2, document::legend_entry::height / 2};

struct link_style {
  pen drawn_with;
  const char* meaning;
};
const std::array link_styles{
    link_style{{.stroke = paint::vermilion, .width = 4, .dash = pen::dashes{6, 3}}, "no margin"},
    link_style{{.stroke = paint::orange, .width = 3.5}, "margin below 1 tick"},
    link_style{{.stroke = paint::blue, .width = 1.8}, "1 to 3 ticks"},
    link_style{{.stroke = paint::grey, .width = 1}, "3 ticks or more"}};

std::size_t style_for(double margin) {
  if (margin <= 0)
    return 0;
  if (margin < 1)
    return 1;
  return margin < 3 ? 2 : 3;
}

struct lineage_style {
  pen drawn_with;
  /// The two lineages bend to opposite sides, so that both show where they share a link.
  double side;
};
const lineage_style of_sender{{.stroke = paint::black, .width = 2.2, .ends_in_arrow = true}, 1};
const lineage_style of_listener{
    {.stroke = paint::purple, .width = 2.2, .dash = pen::dashes{2, 2}, .ends_in_arrow = true}, -1};

class network_drawing {
public:
  network_drawing(const configuration& config, const std::optional<lineage::diagnosis>& margins)
      : config_(config), graph_(config.graph()), margins_(margins),
        radius_(std::clamp(130 / std::sqrt(graph_.size()), 1.0, 11.0)) {}

  void add_to(document::result& out) && {
    place_nodes();
    draw_links();
    if (margins_ && !margins_->sender_lineage.empty())
      draw_lineages();
    draw_nodes();
    draw_names();
    out.add_sentence(caption(), document::audience::reviewer);
    out.add(std::move(picture_));
  }

private:
  void place_nodes() {
    const std::vector<place> places = places_of(graph_);
    point low{places[0][0], places[0][1]};
    point high = low;
    for (const auto& [x, y] : places) {
      low = {std::min(low.x, x), std::min(low.y, y)};
      high = {std::max(high.x, x), std::max(high.y, y)};
    }
    const double tallest = graph_.size() <= 12 ? 280 : 700;
    constexpr double nearly_zero = 1e-200;
    const double scale =
        1 / std::max({(high.x - low.x) / (width - 2 * border), (high.y - low.y) / tallest, nearly_zero});
    for (const auto& [x, y] : places)
      centres_.push_back({width / 2 + (x - (low.x + high.x) / 2) * scale, border / 2 + (high.y - y) * scale});
    picture_.height = (high.y - low.y) * scale + border + 10;
  }

  void draw_links() {
    // In a dense network more lines would show less.
    const bool is_dense = graph_.link_count() > 20 * std::int64_t{graph_.size()};
    const std::size_t most = is_dense ? 2 * std::size_t{graph_.size()} + 200 : most_links;
    std::array<path, link_styles.size()> lines;
    std::set<link> drawn;
    const auto add = [&](node_id a, node_id b, double margin) {
      if (drawn.size() < most && drawn.insert(std::minmax(a, b)).second)
        lines.at(style_for(margin)).jump_to(centres_[a]).line_to(centres_[b]);
    };
    if (margins_) {
      std::vector<lineage::link_margins> tightest_first = margins_->links;
      std::ranges::sort(tightest_first, lineage::is_tighter);
      for (const lineage::link_margins& each : tightest_first)
        add(each.sender, each.listener, each.meets && each.tail > 0 ? each.least() : 0);
      for (const link_style& style : link_styles)
        picture_.legend.push_back(line_entry(style.drawn_with, style.meaning));
    } else {
      for (node_id a = 0; a < graph_.size(); ++a)
        for (const node_id b : graph_.neighbours[a])
          add(a, b, HUGE_VAL);
    }
    links_drawn_ = std::ssize(drawn);
    for (std::size_t k = lines.size(); k-- > 0;) { // The tightest lie on top.
      pen thinned = link_styles[k].drawn_with;
      thinned.width *= std::clamp(radius_ / 8, 0.3, 1.0);
      picture_.shapes.push_back({std::move(lines[k]), thinned, "links"});
    }
    mark_links(drawn);
  }

  /// At its middle, a weak link has a ring and a one-way link an arrow.
  void mark_links(const std::set<link>& drawn) {
    const double size = std::max(radius_ / 3.5, 1.0);
    const pen ring{.fill = paint::white, .stroke = paint::slate, .width = size / 3};
    const pen arrow{.stroke = paint::slate, .width = size / 1.5, .ends_in_arrow = true};
    for (const auto& [a, b] : drawn) {
      const auto between = [&](node_id from, node_id to, double share) {
        return point{std::lerp(centres_[from].x, centres_[to].x, share),
                     std::lerp(centres_[from].y, centres_[to].y, share)};
      };
      if (graph_.is_weak({a, b}) || graph_.is_weak({b, a}))
        picture_.shapes.push_back({document::circle{between(a, b, 0.5), size}, ring, "weak"});
      for (const arc way : {arc{a, b}, arc{b, a}})
        if (!graph_.has({way.listener, way.sender}))
          picture_.shapes.push_back({path()
                                         .jump_to(between(way.sender, way.listener, 0.69))
                                         .line_to(between(way.sender, way.listener, 0.7)),
                                     arrow, "one-way"});
    }
    if (!graph_.weak_arcs().empty())
      picture_.legend.push_back({{document::circle{legend_centre, size}, ring}, "weak link"});
    if (!graph_.is_symmetric())
      picture_.legend.push_back(line_entry(arrow, "one-way link"));
  }

  void draw_lineages() {
    const lineage::link_margins& tightest = margins_->links[0];
    essential_ = {tightest.sender, tightest.listener, margins_->sender_lineage[0].sender};
    draw_lineage(margins_->sender_lineage, tightest.sender, of_sender);
    draw_lineage(margins_->listener_lineage, tightest.listener, of_listener);
    picture_.legend.push_back(line_entry(of_sender.drawn_with, "lineage of the tightest link's sender, " +
                                                                   graph_.names[tightest.sender]));
    picture_.legend.push_back(
        line_entry(of_listener.drawn_with, "lineage of its listener, " + graph_.names[tightest.listener]));
  }

  void draw_lineage(std::span<const lineage::message> messages, node_id end, const lineage_style& style) {
    std::set<link> hops;
    for (std::size_t k = 0; k + 1 < messages.size(); ++k)
      hops.emplace(messages[k].sender, messages[k + 1].sender);
    if (!messages.empty() && messages.back().sender != end)
      hops.emplace(messages.back().sender, end);
    for (const auto& [from, to] : hops) {
      const path arrow =
          from == to ? loop_at(centres_[from], style.side) : bow(centres_[from], centres_[to], style.side);
      if (!arrow.segments.empty())
        picture_.shapes.push_back({arrow, style.drawn_with, "lineage"});
    }
  }

  [[nodiscard]] path loop_at(point centre, double side) const {
    const double rim = centre.x + side * radius_;
    const double far = rim + side * 22;
    return path()
        .jump_to({rim, centre.y - 4})
        .curve_to({far, centre.y - 20}, {far, centre.y + 20}, {rim, centre.y + 4});
  }

  [[nodiscard]] path bow(point from, point to, double side) const {
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    if (length == 0)
      return {};
    const point along{(to.x - from.x) / length, (to.y - from.y) / length};
    const double bend = side * std::min(length / 6, 15.0);
    const auto aside = [&](double share) {
      return point{from.x + along.x * length * share - along.y * bend,
                   from.y + along.y * length * share + along.x * bend};
    };
    return path().jump_to(from).curve_to(aside(1.0 / 3), aside(2.0 / 3),
                                         {to.x - along.x * radius_, to.y - along.y * radius_});
  }

  void draw_nodes() {
    std::set<node_id> splitting;
    if (margins_ && !margins_->splitting_nodes.empty()) {
      splitting.insert(margins_->splitting_nodes.begin(), margins_->splitting_nodes.end());
      picture_.legend.push_back(
          {{document::circle{legend_centre, 6}, {.fill = paint::orange, .stroke = paint::charcoal}},
           "its failure splits the network"});
    }
    for (node_id k = 0; k < graph_.size(); ++k) {
      const point centre = centres_[k];
      const slot its_slot = config_.net->tsn[k];
      const double rim = essential_.contains(k) ? radius_ / 3 : radius_ / 8;
      picture_.shapes.push_back({.outline = document::circle{centre, radius_},
                                 .drawn_with = {.fill = splitting.contains(k) ? paint::orange : paint::white,
                                                .stroke = paint::charcoal,
                                                .width = rim},
                                 .role = "node",
                                 .note = fmt::format("{}, slot {}", graph_.names[k], its_slot)});
      if (radius_ >= least_radius_for_slot)
        picture_.shapes.push_back({document::label{.text = std::to_string(its_slot),
                                                   .at = {centre.x, centre.y + radius_ / 3},
                                                   .aligned = document::label::anchor::middle,
                                                   .size = radius_}});
    }
  }

  void draw_names() {
    std::vector<node_id> named(essential_.begin(), essential_.end());
    // Among many small nodes a name may cover some; it must still be found.
    std::span<const point> obstacles;
    if (graph_.size() <= most_named) {
      obstacles = centres_;
      for (node_id k = 0; k < graph_.size(); ++k)
        if (!essential_.contains(k))
          named.push_back(k);
    }
    label_layout labels({width, picture_.height}, obstacles, radius_);
    for (const node_id k : named) {
      if (auto name = labels.label_for(graph_.names[k], centres_[k], essential_.contains(k)))
        picture_.shapes.push_back({.outline = std::move(*name), .role = "name"});
      else
        ++names_left_out_;
    }
  }

  [[nodiscard]] std::string caption() const {
    std::string text = graph_.positions.empty()
                           ? "The nodes have no positions, so they are placed by their links."
                           : "The nodes are at their positions, seen from above.";
    text += radius_ >= least_radius_for_slot ? " The number in a node is its slot."
                                             : " Point at a node for its name and slot.";
    if (names_left_out_ != 0)
      text += fmt::format(" There is no room for {}, which pointing at a node shows.",
                          counted(names_left_out_, "name"));
    if (graph_.link_count() > links_drawn_)
      text += fmt::format(" Of its {}, the {} {} are drawn.", counted(graph_.link_count(), "link"),
                          margins_ ? "tightest" : "first", with_thousands(links_drawn_));
    return text;
  }

  const configuration& config_;
  const topology& graph_;
  const std::optional<lineage::diagnosis>& margins_;
  double radius_;
  document::picture picture_{.description = "the network", .width = width};
  std::vector<point> centres_;
  /// The nodes that the text speaks of.
  std::set<node_id> essential_;
  std::int64_t links_drawn_ = 0;
  std::int64_t names_left_out_ = 0;
};

} // namespace

bool fits_in_a_picture(const topology& graph) { return graph.size() <= most_nodes; }

void add_network_picture(document::result& out, const configuration& config,
                         const std::optional<lineage::diagnosis>& margins) {
  if (fits_in_a_picture(config.graph()))
    network_drawing(config, margins).add_to(out);
  else
    out.add_sentence(fmt::format("The network has more than the {} nodes that a picture can show.",
                                 with_thousands(most_nodes)),
                     document::audience::reviewer);
}

} // namespace tdmacheck::gmac
