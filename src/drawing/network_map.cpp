#include "drawing/network_map.hpp"

#include "drawing/labels.hpp"
#include "drawing/placement.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tdmacheck::drawing {
namespace {

using document::paint;
using document::path;
using document::pen;
using document::point;

constexpr double width = 900;
constexpr double border = 60;
constexpr node_id most_nodes = 20'000;
constexpr node_id most_named = 60;
/// Up to so many nodes have their figures beside their names.
constexpr node_id most_with_figures = 16;
/// In bytes. If no name is longer, the names stand in the circles.
constexpr std::size_t longest_inside = 2;

constexpr point legend_centre{document::legend_entry::width / 2, document::legend_entry::height / 2};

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

} // namespace

network_map::network_map(const topology& graph, map_content content)
    : graph_(graph), content_(std::move(content)), short_names_(short_names(graph_.names)),
      names_are_inside_(has_short_names(graph_)),
      radius_(radius_for(graph_.size(), names_are_inside_)), picture_{.description = "the network",
                                                                      .width = width} {
  assert(fits_in_a_picture(graph) && content_.figures.size() == graph.size());
  place_nodes();
  draw_links();
}

void network_map::add_to(document::result& out, const marked_nodes& marked) && {
  draw_nodes(marked);
  draw_names();
  describe_graph();
  out.add_sentence(caption(), document::audience::reviewer);
  out.add(std::move(picture_));
}

void network_map::place_nodes() {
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

point network_map::along(arc way, double share) const {
  const point from = centres_[way.sender];
  const point to = centres_[way.listener];
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

void network_map::add_line(path& lines, arc way) const {
  lines.jump_to(centres_[way.sender]).line_to(centres_[way.listener]);
}

void network_map::draw_links() {
  std::span<const ranked_link> drawn = content_.ranked;
  // In a dense network more lines would show less.
  if (content_.link_count > 20 * std::int64_t{graph_.size()})
    drawn = drawn.first(std::min(drawn.size(), 2 * std::size_t{graph_.size()} + 200));
  links_drawn_ = drawn.size();
  for (const link_class& each : classes_of(drawn, content_.scale.value_or(margin_scale{}))) {
    path lines;
    for (const ranked_link& member : each.links)
      add_line(lines, member.way);
    // The tightest lie on top.
    picture_.shapes.insert(picture_.shapes.begin(), {std::move(lines), each.drawn_with, "links"});
    picture_.legend.push_back(line_entry(each.drawn_with, each.meaning));
  }
}

double network_map::mark_size() const { return std::max(radius_ / 3, 1.5); }

void network_map::mark_weak_and_one_way_links() {
  const pen ring{.fill = paint::white, .stroke = paint::slate, .width = mark_size() / 3};
  std::vector<arc> one_way;
  for (const auto& [way, margin] : drawn_links()) {
    const arc back{way.listener, way.sender};
    if (graph_.is_weak(way) || graph_.is_weak(back))
      picture_.shapes.push_back({.outline = document::circle{along(way, 0.5), mark_size()},
                                 .drawn_with = ring,
                                 .role = "weak",
                                 .pinned_at = along(way, 0.5)});
    if (!graph_.has(back))
      one_way.push_back(way);
  }
  if (!graph_.weak_arcs().empty())
    picture_.legend.push_back({{document::circle{legend_centre, mark_size()}, ring}, "weak link"});
  if (!graph_.is_symmetric())
    draw_arrows(one_way, "one-way", "one-way link");
}

void network_map::draw_arrows(std::span<const arc> ways, const std::string& role, std::string meaning) {
  const pen arrow{.stroke = paint::slate, .width = mark_size() / 1.5, .ends_in_arrow = true};
  for (const arc way : ways)
    picture_.shapes.push_back({path().jump_to(along(way, 0.69)).line_to(along(way, 0.7)), arrow, role});
  picture_.legend.push_back(line_entry(arrow, std::move(meaning)));
}

void network_map::draw_singled_out(const marked_links& marked) {
  const pen bold{.stroke = paint::purple, .width = 5};
  const auto& [links, meaning] = marked;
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
void network_map::draw_failed_links(std::span<const failed_link> failed) {
  const pen bold{.stroke = paint::vermilion, .width = 6};
  auto in_legend = std::ptrdiff_t{0};
  for (const auto& [way, where] : failed) {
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

std::string network_map::figure_of(node_id node) const {
  return fmt::format("{} {}", content_.figure, content_.figures[node]);
}

std::string network_map::note_on(node_id node) const { return graph_.names[node] + ", " + figure_of(node); }

void network_map::draw_nodes(const marked_nodes& marked) {
  const paint marked_fill = names_are_inside_ ? paint::sky : paint::charcoal;
  if (!marked.nodes.empty())
    picture_.legend.push_back(
        {{document::circle{legend_centre, 5}, {.fill = marked_fill, .stroke = paint::charcoal}},
         marked.meaning});
  for (node_id k = 0; k < graph_.size(); ++k) {
    pen drawn_with{.fill = paint::white, .stroke = paint::charcoal, .width = std::min(radius_ / 4, 1.2)};
    if (std::ranges::binary_search(marked.nodes, k))
      drawn_with.fill = marked_fill;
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

void network_map::draw_names() {
  const bool with_figures = graph_.size() <= most_with_figures;
  if (names_are_inside_ && !with_figures)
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
      remark = figure_of(k);
    } else if (with_figures) {
      remark = ", " + figure_of(k);
    }
    if (auto words = labels.label_for(name, remark, centres_[k], essential_.contains(k)))
      picture_.shapes.push_back({.outline = std::move(*words), .role = "name"});
    else if (!names_are_inside_)
      ++names_left_out_;
  }
}

void network_map::describe_graph() {
  constexpr std::size_t longest_label = 24;
  constexpr std::size_t most_tightest = 10;
  for (node_id k = 0; k < graph_.size(); ++k)
    explorable_.nodes.push_back({.name = graph_.names[k],
                                 .label = shortened(short_names_[k], longest_label),
                                 .note = note_on(k),
                                 .at = centres_[k]});
  document::graph::selection tightest{.title = "the tightest links"};
  for (const auto& [way, margin] : content_.ranked) {
    explorable_.links.push_back({.between = {way.sender, way.listener}});
    if (!content_.scale)
      continue;
    explorable_.links.back().note = "margin: " + content_.scale->text(margin);
    if (tightest.links.size() < most_tightest)
      tightest.links.emplace_back(way.sender, way.listener);
  }
  if (!tightest.links.empty())
    explorable_.selections.push_back(std::move(tightest));
  picture_.explorable = std::move(explorable_);
}

std::string network_map::caption() const {
  std::string text = graph_.positions.empty()
                         ? "The nodes have no positions, so they are placed by their links."
                         : "The nodes are at their positions, seen from above.";
  if (names_are_inside_)
    text += " Each circle holds its node's name.";
  else
    text += fmt::format(" Point at a node for its name and {}.", content_.figure);
  if (names_left_out_ != 0)
    text += fmt::format(" There is no room for {}, which pointing at a node shows.",
                        counted(names_left_out_, "name"));
  if (content_.link_count > static_cast<std::int64_t>(links_drawn_))
    text += fmt::format(" Of its {}, the {} {} are drawn.", counted(content_.link_count, "link"),
                        content_.scale ? "tightest" : "first",
                        with_thousands(static_cast<std::int64_t>(links_drawn_)));
  if (content_.link_count > std::ssize(content_.ranked))
    text += fmt::format(" Only {} can be picked out.", counted(std::ssize(content_.ranked), "link"));
  return text;
}

bool fits_in_a_picture(const topology& graph) { return graph.size() <= most_nodes; }

void explain_missing_map(document::result& out) {
  out.add_sentence(fmt::format("The network has more than the {} nodes that a picture can show.",
                               with_thousands(most_nodes)),
                   document::audience::reviewer);
}

} // namespace tdmacheck::drawing
