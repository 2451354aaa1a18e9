#include "protocols/gmac/pictures/network_picture.hpp"

#include "protocols/gmac/story/times.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace tdmacheck::gmac {
namespace {

using document::paint;
using document::path;
using document::pen;
using document::point;
using drawing::network_map;
using drawing::ranked_link;

struct lineage_style {
  pen drawn_with;
  /// The two lineages bend to opposite sides, so that both show where they share a link.
  double side;
};
const lineage_style of_sender{{.stroke = paint::black, .width = 2.2, .ends_in_arrow = true}, 1};
const lineage_style of_listener{
    {.stroke = paint::purple, .width = 2.2, .dash = pen::dashes{2, 2}, .ends_in_arrow = true}, -1};

/// The tightest first. `margins` may be null.
std::vector<ranked_link> rank_links(const topology& graph, const lineage::diagnosis* margins) {
  std::vector<ranked_link> ranked;
  std::set<link> seen;
  const auto add = [&](arc way, double margin) {
    if (ranked.size() < drawing::most_mapped_links &&
        seen.insert(std::minmax(way.sender, way.listener)).second)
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

path loop_at(point centre, double radius, double side) {
  const double rim = centre.x + side * radius;
  const double far = rim + side * 22;
  return path()
      .jump_to({rim, centre.y - 4})
      .curve_to({far, centre.y - 20}, {far, centre.y + 20}, {rim, centre.y + 4});
}

/// A parabola in two halves. Its arrowhead is where they meet, so that no node covers it at any zoom.
void draw_bow(network_map& map, point from, point to, const lineage_style& style) {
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
  map.add({path().jump_to(from).curve_to(at(1, 2.0 / 3), at(2, 1), at(3, 1)), style.drawn_with, "lineage"});
  map.add({path().jump_to(at(3, 1)).curve_to(at(4, 1), at(5, 2.0 / 3), to), headless});
}

void draw_lineage(network_map& map, std::span<const lineage::message> messages, node_id end,
                  const lineage_style& style) {
  std::set<link> hops;
  for (std::size_t k = 0; k + 1 < messages.size(); ++k)
    hops.emplace(messages[k].sender, messages[k + 1].sender);
  if (!messages.empty() && messages.back().sender != end)
    hops.emplace(messages.back().sender, end);
  for (const auto& [from, to] : hops) {
    if (from == to)
      map.add({.outline = loop_at(map.centre_of(from), map.radius(), style.side),
               .drawn_with = style.drawn_with,
               .role = "lineage",
               .pinned_at = map.centre_of(from)});
    else
      draw_bow(map, map.centre_of(from), map.centre_of(to), style);
  }
}

void draw_lineages(network_map& map, const topology& graph, const lineage::diagnosis& margins) {
  const lineage::link_margins& tightest = margins.links[0];
  map.stress({tightest.sender, tightest.listener, margins.sender_lineage[0].sender});
  draw_lineage(map, margins.sender_lineage, tightest.sender, of_sender);
  draw_lineage(map, margins.listener_lineage, tightest.listener, of_listener);
  map.explain(line_entry(of_sender.drawn_with,
                         "lineage of the tightest link's sender, " + graph.names[tightest.sender]));
  map.explain(
      line_entry(of_listener.drawn_with, "lineage of its listener, " + graph.names[tightest.listener]));
}

} // namespace

drawing::margin_scale margin_scale_of(const configuration& config) {
  return {.fails_below = std::nextafter(0.0, 1.0),
          .very_tight_below = 1,
          .tight_below = 3,
          .failure = "with no margin",
          .text = [config](double margin) { return margin_text(margin, config); }};
}

void add_network_picture(document::result& out, const configuration& config, const network_marks& marks) {
  const topology& graph = config.graph();
  if (!drawing::fits_in_a_picture(graph)) {
    drawing::explain_missing_map(out);
    return;
  }
  drawing::map_content content{.ranked = rank_links(graph, marks.margins.get()),
                               .link_count = graph.link_count(),
                               .figure = "slot",
                               .figures = config.net->tsn};
  if (marks.margins)
    content.scale = margin_scale_of(config);
  network_map map(graph, std::move(content));
  map.mark_weak_and_one_way_links();
  if (!marks.singled_out.links.empty())
    map.draw_singled_out(marks.singled_out);
  else if (marks.margins && !marks.margins->sender_lineage.empty())
    draw_lineages(map, graph, *marks.margins);
  map.draw_failed_links(marks.failed);
  drawing::marked_nodes critical{.meaning = "critical node: its failure is unsafe"};
  // To mark every node would tell none apart.
  if (marks.critical && marks.critical->certain.size() < graph.size())
    critical.nodes = marks.critical->certain;
  std::move(map).add_to(out, critical);
}

} // namespace tdmacheck::gmac
