#include "protocols/gmac/pictures/network_picture.hpp"

#include "protocols/gmac/pictures/labels.hpp"
#include "protocols/gmac/pictures/link_classes.hpp"
#include "protocols/gmac/pictures/placement.hpp"
#include "protocols/gmac/story/times.hpp"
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
/// Up to so many nodes have their slots beside their names.
constexpr node_id most_with_slots = 16;
/// In bytes. If no name is longer, the names stand in the circles.
constexpr std::size_t longest_inside = 2;

constexpr point legend_centre{document::legend_entry::width / 2, document::legend_entry::height / 2};

struct lineage_style {
  pen drawn_with;
  /// The two lineages bend to opposite sides, so that both show where they share a link.
  double side;
};
const lineage_style of_sender{{.stroke = paint::black, .width = 2.2, .ends_in_arrow = true}, 1};
const lineage_style of_listener{
    {.stroke = paint::purple, .width = 2.2, .dash = pen::dashes{2, 2}, .ends_in_arrow = true}, -1};

double radius_for(node_id nodes, bool holds_name) {
  if (holds_name)
    return 11;
  return std::clamp(60 / std::sqrt(nodes), 1.0, 7.0);
}

bool has_short_names(const topology& graph) {
  return graph.size() <= most_named && std::ranges::all_of(graph.names, [](const std::string& name) {
           return name.size() <= longest_inside;
         });
}

class network_drawing {
public:
  network_drawing(const configuration& config, const network_marks& marks)
      : config_(config), graph_(config.graph()), marks_(marks),
        ranked_(rank_links(graph_, marks.margins.get(), most_links)), short_names_(short_names(graph_.names)),
        names_are_inside_(has_short_names(graph_)), radius_(radius_for(graph_.size(), names_are_inside_)) {}

  void add_to(document::result& out) && {
    place_nodes();
    draw_links();
    if (!marks_.singled_out.links.empty())
      draw_singled_out();
    else if (marks_.margins && !marks_.margins->sender_lineage.empty())
      draw_lineages();
    draw_failed_links();
    draw_nodes();
    draw_names();
    describe_graph();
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
    const double tallest = graph_.size() <= 12 ? 400 : 700;
    constexpr double nearly_zero = 1e-200;
    const double scale =
        1 / std::max({(high.x - low.x) / (width - 2 * border), (high.y - low.y) / tallest, nearly_zero});
    for (const auto& [x, y] : places)
      centres_.push_back({width / 2 + (x - (low.x + high.x) / 2) * scale, border / 2 + (high.y - y) * scale});
    picture_.height = (high.y - low.y) * scale + border + 10;
  }

  [[nodiscard]] point along(arc way, double share) const {
    const point from = centres_[way.sender];
    const point to = centres_[way.listener];
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
  }

  void add_line(path& lines, arc way) const {
    lines.jump_to(centres_[way.sender]).line_to(centres_[way.listener]);
  }

  void draw_links() {
    std::span<const ranked_link> drawn = ranked_;
    // In a dense network more lines would show less.
    if (graph_.link_count() > 20 * std::int64_t{graph_.size()})
      drawn = drawn.first(std::min(drawn.size(), 2 * std::size_t{graph_.size()} + 200));
    links_drawn_ = std::ssize(drawn);
    for (const link_class& each : classes_of(drawn, config_)) {
      path lines;
      for (const ranked_link& member : each.links)
        add_line(lines, member.way);
      // The tightest lie on top.
      picture_.shapes.insert(picture_.shapes.begin(), {std::move(lines), each.drawn_with, "links"});
      picture_.legend.push_back(line_entry(each.drawn_with, each.meaning));
    }
    mark_links(drawn);
  }

  /// At its middle, a weak link has a ring and a one-way link an arrow.
  void mark_links(std::span<const ranked_link> drawn) {
    const double size = std::max(radius_ / 3, 1.5);
    const pen ring{.fill = paint::white, .stroke = paint::slate, .width = size / 3};
    const pen arrow{.stroke = paint::slate, .width = size / 1.5, .ends_in_arrow = true};
    for (const auto& [way, margin] : drawn) {
      const arc back{way.listener, way.sender};
      if (graph_.is_weak(way) || graph_.is_weak(back))
        picture_.shapes.push_back({.outline = document::circle{along(way, 0.5), size},
                                   .drawn_with = ring,
                                   .role = "weak",
                                   .pinned_at = along(way, 0.5)});
      if (!graph_.has(back))
        picture_.shapes.push_back(
            {path().jump_to(along(way, 0.69)).line_to(along(way, 0.7)), arrow, "one-way"});
    }
    if (!graph_.weak_arcs().empty())
      picture_.legend.push_back({{document::circle{legend_centre, size}, ring}, "weak link"});
    if (!graph_.is_symmetric())
      picture_.legend.push_back(line_entry(arrow, "one-way link"));
  }

  void draw_singled_out() {
    const pen bold{.stroke = paint::purple, .width = 5};
    const auto& [links, meaning] = marks_.singled_out;
    path lines;
    document::graph::selection picked{.title = meaning};
    for (const arc way : links) {
      add_line(lines, way);
      picked.links.emplace_back(way.sender, way.listener);
    }
    essential_.insert({links.front().sender, links.front().listener});
    picture_.shapes.push_back({std::move(lines), bold, "singled-out"});
    picture_.legend.insert(picture_.legend.begin(), line_entry(bold, meaning));
    explorable_.selections.push_back(std::move(picked));
  }

  /// A ring makes a short link easy to find.
  void draw_failed_links() {
    const pen bold{.stroke = paint::vermilion, .width = 6};
    auto in_legend = std::ptrdiff_t{0};
    for (const auto& [way, where] : marks_.failed) {
      pen ring{.stroke = paint::vermilion, .width = 2.5};
      if (in_legend != 0)
        ring.dash = pen::dashes{4, 3};
      path line;
      add_line(line, way);
      const point middle = along(way, 0.5);
      picture_.shapes.push_back({std::move(line), bold, "failed-link"});
      picture_.shapes.push_back({.outline = document::circle{middle, 20 + 4 * static_cast<double>(in_legend)},
                                 .drawn_with = ring,
                                 .pinned_at = middle});
      const std::string title{trim("the link that fails " + where)};
      picture_.legend.insert(
          picture_.legend.begin() + in_legend++,
          {{document::circle{legend_centre, 5.5}, ring},
           fmt::format("{}: {} to {}", title, graph_.names[way.sender], graph_.names[way.listener])});
      essential_.insert({way.sender, way.listener});
      explorable_.selections.push_back({.title = title, .links = {{way.sender, way.listener}}});
    }
  }

  void draw_lineages() {
    const lineage::diagnosis& margins = *marks_.margins;
    const lineage::link_margins& tightest = margins.links[0];
    essential_.insert({tightest.sender, tightest.listener, margins.sender_lineage[0].sender});
    draw_lineage(margins.sender_lineage, tightest.sender, of_sender);
    draw_lineage(margins.listener_lineage, tightest.listener, of_listener);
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
      if (from == to)
        picture_.shapes.push_back({.outline = loop_at(centres_[from], style.side),
                                   .drawn_with = style.drawn_with,
                                   .role = "lineage",
                                   .pinned_at = centres_[from]});
      else
        draw_bow(centres_[from], centres_[to], style);
    }
  }

  [[nodiscard]] path loop_at(point centre, double side) const {
    const double rim = centre.x + side * radius_;
    const double far = rim + side * 22;
    return path()
        .jump_to({rim, centre.y - 4})
        .curve_to({far, centre.y - 20}, {far, centre.y + 20}, {rim, centre.y + 4});
  }

  /// A parabola in two halves. Its arrowhead is where they meet, so that no node covers it at any zoom.
  void draw_bow(point from, point to, const lineage_style& style) {
    const point chord{to.x - from.x, to.y - from.y};
    const double length = std::hypot(chord.x, chord.y);
    if (length == 0)
      return;
    const double bend = style.side * std::min(1.0 / 6, 12 / length);
    const auto at = [&](double sixths, double aside) {
      return point{from.x + chord.x * sixths / 6 - chord.y * bend * aside,
                   from.y + chord.y * sixths / 6 + chord.x * bend * aside};
    };
    pen headless = style.drawn_with;
    headless.ends_in_arrow = false;
    picture_.shapes.push_back(
        {path().jump_to(from).curve_to(at(1, 2.0 / 3), at(2, 1), at(3, 1)), style.drawn_with, "lineage"});
    picture_.shapes.push_back({path().jump_to(at(3, 1)).curve_to(at(4, 1), at(5, 2.0 / 3), to), headless});
  }

  [[nodiscard]] std::string note_on(node_id node) const {
    return fmt::format("{}, slot {}", graph_.names[node], config_.net->tsn[node]);
  }

  void draw_nodes() {
    std::span<const node_id> critical;
    // To mark every node would tell none apart.
    if (marks_.critical && marks_.critical->certain.size() < graph_.size())
      critical = marks_.critical->certain;
    const paint critical_fill = names_are_inside_ ? paint::sky : paint::charcoal;
    if (!critical.empty())
      picture_.legend.push_back(
          {{document::circle{legend_centre, 5}, {.fill = critical_fill, .stroke = paint::charcoal}},
           "critical node: its failure is unsafe"});
    for (node_id k = 0; k < graph_.size(); ++k) {
      pen drawn_with{.fill = paint::white, .stroke = paint::charcoal, .width = std::min(radius_ / 4, 1.2)};
      if (std::ranges::binary_search(critical, k))
        drawn_with.fill = critical_fill;
      if (essential_.contains(k))
        drawn_with.width = 2.2;
      picture_.shapes.push_back({.outline = document::circle{centres_[k], radius_},
                                 .drawn_with = drawn_with,
                                 .role = "node",
                                 .note = note_on(k),
                                 .pinned_at = centres_[k]});
      if (names_are_inside_)
        picture_.shapes.push_back({.outline = document::label{.text = graph_.names[k],
                                                              .at = {centres_[k].x, centres_[k].y + 4},
                                                              .aligned = document::label::anchor::middle,
                                                              .size = 11,
                                                              .bold = true},
                                   .pinned_at = centres_[k]});
    }
  }

  void draw_names() {
    const bool with_slots = graph_.size() <= most_with_slots;
    if (names_are_inside_ && !with_slots)
      return;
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
      std::string_view name = short_names_[k];
      std::string remark;
      if (names_are_inside_) {
        name = "";
        remark = fmt::format("slot {}", config_.net->tsn[k]);
      } else if (with_slots) {
        remark = fmt::format(", slot {}", config_.net->tsn[k]);
      }
      if (auto words = labels.label_for(name, remark, centres_[k], essential_.contains(k)))
        picture_.shapes.push_back({.outline = std::move(*words), .role = "name"});
      else if (!names_are_inside_)
        ++names_left_out_;
    }
  }

  void describe_graph() {
    constexpr std::size_t longest_label = 24;
    constexpr std::size_t most_tightest = 10;
    for (node_id k = 0; k < graph_.size(); ++k)
      explorable_.nodes.push_back({.name = graph_.names[k],
                                   .label = shortened(short_names_[k], longest_label),
                                   .note = note_on(k),
                                   .at = centres_[k]});
    document::graph::selection tightest{.title = "the tightest links"};
    for (const auto& [way, margin] : ranked_) {
      explorable_.links.push_back({.between = {way.sender, way.listener}});
      if (!marks_.margins)
        continue;
      explorable_.links.back().note = "margin: " + margin_text(margin, config_);
      if (tightest.links.size() < most_tightest)
        tightest.links.emplace_back(way.sender, way.listener);
    }
    if (!tightest.links.empty())
      explorable_.selections.push_back(std::move(tightest));
    picture_.explorable = std::move(explorable_);
  }

  [[nodiscard]] std::string caption() const {
    std::string text = graph_.positions.empty()
                           ? "The nodes have no positions, so they are placed by their links."
                           : "The nodes are at their positions, seen from above.";
    if (names_are_inside_)
      text += " Each circle holds its node's name.";
    else
      text += " Point at a node for its name and slot.";
    if (names_left_out_ != 0)
      text += fmt::format(" There is no room for {}, which pointing at a node shows.",
                          counted(names_left_out_, "name"));
    if (graph_.link_count() > links_drawn_)
      text += fmt::format(" Of its {}, the {} {} are drawn.", counted(graph_.link_count(), "link"),
                          marks_.margins ? "tightest" : "first", with_thousands(links_drawn_));
    if (graph_.link_count() > std::ssize(ranked_))
      text += fmt::format(" Only {} can be picked out.", counted(std::ssize(ranked_), "link"));
    return text;
  }

  const configuration& config_;
  const topology& graph_;
  const network_marks& marks_;
  std::vector<ranked_link> ranked_;
  std::vector<std::string> short_names_;
  bool names_are_inside_;
  double radius_;
  document::picture picture_{.description = "the network", .width = width};
  document::graph explorable_;
  std::vector<point> centres_;
  /// The nodes that the text speaks of.
  std::set<node_id> essential_;
  std::int64_t links_drawn_ = 0;
  std::int64_t names_left_out_ = 0;
};

} // namespace

bool fits_in_a_picture(const topology& graph) { return graph.size() <= most_nodes; }

void add_network_picture(document::result& out, const configuration& config, const network_marks& marks) {
  if (fits_in_a_picture(config.graph()))
    network_drawing(config, marks).add_to(out);
  else
    out.add_sentence(fmt::format("The network has more than the {} nodes that a picture can show.",
                                 with_thousands(most_nodes)),
                     document::audience::reviewer);
}

} // namespace tdmacheck::gmac
