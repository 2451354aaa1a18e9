#include "protocols/tsch/story/overview.hpp"

#include "drawing/node_table.hpp"
#include "protocols/tsch/settings/exact_time.hpp"
#include "protocols/tsch/story/depths.hpp"
#include "protocols/tsch/story/margins.hpp"
#include "support/text.hpp"

#include <cmath>

namespace tdmacheck::tsch {
namespace {

using drawing::node_table;
using drawing::ranked_link;

/// In microseconds.
drawing::margin_scale margin_scale_of(const configuration& config) {
  constexpr double very_tight_share = 0.1;
  constexpr double tight_share = 0.3;
  const double window = microseconds(config.window(), config);
  return {.fails_below = 0,
          .very_tight_below = very_tight_share * window,
          .tight_below = tight_share * window,
          .failure = "on which the window can be passed",
          .text = [](double margin) -> std::string {
            if (std::isinf(margin))
              return "none";
            return fmt::format("{:+.12g} us", margin);
          }};
}

std::vector<ranked_link> rank_links(const configuration& config, const survey* known) {
  const std::vector<link>& links = config.net->links;
  std::vector<ranked_link> ranked;
  ranked.reserve(links.size());
  if (known == nullptr) {
    for (const auto& [a, b] : links)
      ranked.push_back({.way = {a, b}, .margin = HUGE_VAL});
    return ranked;
  }
  for (const std::size_t k : tightest_links(*known, links.size())) {
    double margin = -HUGE_VAL;
    if (const std::optional<wide> offset = known->offsets[k])
      margin = microseconds(config.window() - *offset, config);
    ranked.push_back({.way = {links[k].first, links[k].second}, .margin = margin});
  }
  return ranked;
}

void draw_sources(drawing::network_map& map, const layout& net) {
  std::vector<network::arc> ways;
  for (const auto& [way, margin] : map.drawn_links())
    for (const auto& [node, other] : {link{way.sender, way.listener}, link{way.listener, way.sender}})
      if (std::ranges::binary_search(net.sources[node], other))
        ways.push_back({node, other});
  map.draw_arrows(ways, "source", "from a node to a possible time source");
}

void add_map(document::result& out, const configuration& config, drawing::map_content content,
             std::span<const drawing::failed_link> failed) {
  const layout& net = *config.net;
  content.ranked.resize(std::min(content.ranked.size(), drawing::most_mapped_links));
  drawing::network_map map(net.graph, std::move(content));
  draw_sources(map, net);
  map.draw_failed_links(failed);
  map.stress({net.root});
  std::move(map).add_to(out, {.nodes = {&net.root, 1}, .meaning = "the root, " + net.graph.names[net.root]});
}

/// Says so if there are too many nodes.
std::optional<node_table> table_of_sources(document::result& out, const layout& net) {
  if (net.graph.size() > drawing::most_rows) {
    out.add_fact(
        "Nodes",
        fmt::format("more than the {} rows that a table can show; 'check --json' lists their sources",
                    with_thousands(drawing::most_rows)),
        document::audience::reviewer);
    return std::nullopt;
  }
  node_table table(net.graph, "depth", net.depth);
  table.add({.title = "time sources"},
            [&](node_id node) { return enumerate(net.graph.names_of(net.sources[node])); });
  return table;
}

void append(document::result& out, node_table table, const layout& net) {
  std::move(table).append_to(out, "The nodes",
                             counted(net.graph.size(), "node") + ", by depth: the longest way to the root.");
}

void add_clocks(node_table& table, const configuration& config) {
  constexpr double million = 1e6;
  table.add({.title = "crystal (ppm)", .holds_numbers = true}, [&](node_id node) {
    const auto drift = static_cast<double>(config.clocks[node].drift);
    return fmt::format("±{:.6g}", million * drift / static_cast<double>(config.slot));
  });
  table.add({.title = "period", .holds_numbers = true}, [&](node_id node) -> std::string {
    if (node == config.net->root)
      return "";
    return time_text(wide{config.clocks[node].period} * config.slot, config.scale);
  });
}

} // namespace

void add_sources(document::result& out, const layout& net) {
  if (std::optional<node_table> table = table_of_sources(out, net))
    append(out, std::move(*table), net);
}

void add_overview(document::result& out, const configuration& config, const survey* known,
                  std::span<const drawing::failed_link> failed) {
  const layout& net = *config.net;
  drawing::map_content content{.ranked = rank_links(config, known),
                               .link_count = std::ssize(net.links),
                               .figure = "depth",
                               .figures = net.depth};
  if (known != nullptr)
    content.scale = margin_scale_of(config);
  if (std::optional<node_table> table = table_of_sources(out, net)) {
    add_clocks(*table, config);
    if (content.scale)
      table->add_tightest_links(content.ranked, *content.scale);
    append(out, std::move(*table), net);
  }
  if (drawing::fits_in_a_picture(net.graph))
    add_map(out, config, std::move(content), failed);
  else
    drawing::explain_missing_map(out);
}

} // namespace tdmacheck::tsch
