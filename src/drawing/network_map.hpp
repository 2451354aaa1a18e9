#pragma once

#include "document/result.hpp"
#include "drawing/link_classes.hpp"

#include <set>

/// A network as a reviewer sees it, whatever the protocol.
namespace tdmacheck::drawing {

using network::arc;
using network::node_id;
using network::topology;

inline constexpr std::size_t most_mapped_links = 40'000;

/// Links that stand out in a picture. The reader can pick them out with one click.
struct marked_links {
  std::vector<arc> links;
  /// For the legend, such as "the riskiest links".
  std::string meaning;
};

struct failed_link {
  arc way;
  /// Such as "at ppm = 20", or empty.
  std::string where;
};

/// What a protocol says of the links and nodes.
struct map_content {
  /// The first `most_mapped_links` of `link_count`, the tightest first.
  std::vector<ranked_link> ranked{};
  std::int64_t link_count = 0;
  /// Nothing if the margins are not known.
  std::optional<margin_scale> scale{};
  /// The number that matters most of a node, and what it is called.
  std::string figure{};
  std::span<const std::int64_t> figures{};
};

/// Nodes that are filled in.
struct marked_nodes {
  /// In node order.
  std::span<const node_id> nodes{};
  std::string meaning{};
};

/// A map that the reader can zoom. It begins with the links; whatever is drawn later lies on top.
class network_map {
public:
  /// The graph must fit in a picture, and outlive the map.
  network_map(const topology& graph, map_content content);

  /// At its middle, a weak link gets a ring and a one-way link an arrow.
  void mark_weak_and_one_way_links();
  void draw_singled_out(const marked_links& marked);
  void draw_failed_links(std::span<const failed_link> failed);
  /// A small arrowhead on each of these.
  void draw_arrows(std::span<const arc> ways, const std::string& role, std::string meaning);
  void add(document::shape drawn) { picture_.shapes.push_back(std::move(drawn)); }
  void explain(document::legend_entry entry) { picture_.legend.push_back(std::move(entry)); }
  /// The text speaks of these, so they get their names however many nodes there are.
  void stress(std::initializer_list<node_id> nodes) { essential_.insert(nodes); }

  [[nodiscard]] document::point centre_of(node_id node) const { return centres_[node]; }
  /// In a dense network only the tightest are.
  [[nodiscard]] std::span<const ranked_link> drawn_links() const {
    return std::span(content_.ranked).first(links_drawn_);
  }
  [[nodiscard]] double radius() const { return radius_; }

  /// Draws the nodes, and adds the map with its caption.
  void add_to(document::result& out, const marked_nodes& marked) &&;

private:
  void place_nodes();
  [[nodiscard]] document::point along(arc way, double share) const;
  void add_line(document::path& lines, arc way) const;
  void draw_links();
  [[nodiscard]] double mark_size() const;
  [[nodiscard]] std::string figure_of(node_id node) const;
  [[nodiscard]] std::string note_on(node_id node) const;
  void draw_nodes(const marked_nodes& marked);
  void draw_names();
  void describe_graph();
  [[nodiscard]] std::string caption() const;

  const topology& graph_;
  map_content content_;
  std::vector<std::string> short_names_;
  bool names_are_inside_;
  double radius_;
  document::picture picture_;
  document::graph explorable_;
  std::vector<document::point> centres_;
  std::set<node_id> essential_;
  /// So many of the ranked links.
  std::size_t links_drawn_ = 0;
  std::int64_t names_left_out_ = 0;
};

bool fits_in_a_picture(const topology& graph);
/// For a network that does not fit.
void explain_missing_map(document::result& out);

} // namespace tdmacheck::drawing
