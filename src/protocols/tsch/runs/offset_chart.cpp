#include "protocols/tsch/runs/offset_chart.hpp"

#include "support/text.hpp"

#include <set>

namespace tdmacheck::tsch {
namespace {

using document::paint;
using document::pen;

/// Between its corrections and its changes of drift an offset is a straight line, so these slots draw it
/// exactly. A run with more of them than a chart has room for is shown from the latest that fit.
std::set<slots> corners_of(const trace& run, const history& offsets) {
  constexpr std::int64_t most_corners = 240;
  constexpr std::int64_t least_corners = 12;
  constexpr std::int64_t most_hops = 1'000'000; // Each offset may go back along all of the way to the root.
  const std::array nodes{run.miss.sender, run.miss.listener, run.config.net->root};
  const std::int64_t depth = std::max(run.config.net->depth[nodes[0]], run.config.net->depth[nodes[1]]);
  const std::int64_t room = std::clamp(most_hops / depth, least_corners, most_corners);
  std::set<slots> corners{0, run.miss.slot};
  for (const trace::drift& step : run.drifts)
    if (step.slot < run.miss.slot && std::ranges::count(nodes, step.node) != 0)
      corners.insert(step.slot);
  for (const node_id node : nodes) {
    std::optional<trace::correction> step = offsets.correction_before(node, run.miss.slot);
    for (std::int64_t count = 0; step && count < room; ++count) {
      corners.insert({step->slot, step->slot + 1});
      step = offsets.correction_before(node, step->slot);
    }
  }
  while (std::ssize(corners) > room)
    corners.erase(corners.begin());
  return corners;
}

} // namespace

document::chart offset_chart(const trace& run, history& offsets) {
  constexpr std::size_t longest_name = 24;
  constexpr double microseconds_a_second = 1e6;
  const configuration& config = run.config;
  const auto seconds = [&](wide time) {
    return static_cast<double>(time) / static_cast<double>(config.scale);
  };
  const auto microseconds = [&](wide time) { return seconds(time) * microseconds_a_second; };
  const auto name = [&](node_id node) {
    return "node " + shortened(config.graph().names[node], longest_name);
  };
  const std::set<slots> corners = corners_of(run, offsets);
  const auto line = [&](node_id node, node_id against, const pen& drawn_with) {
    document::chart::series drawn{.name = name(node) + " against " + name(against), .drawn_with = drawn_with};
    for (const slots slot : corners)
      drawn.points.push_back({.x = seconds(wide{slot} * config.slot),
                              .y = microseconds(offsets.offset(node, slot) - offsets.offset(against, slot))});
    return drawn;
  };
  const node_id sender = run.miss.sender;
  const node_id listener = run.miss.listener;
  const node_id root = config.net->root;
  document::chart plotted;
  plotted.description = fmt::format("How late {} is against {}, until it leaves the receive window",
                                    name(sender), name(listener));
  plotted.x.title = *corners.begin() == 0 ? "time, s" : "time, s (the end of the run)";
  plotted.y.title = "offset, µs";
  plotted.bands.push_back(
      {.low = microseconds(-config.early), .high = microseconds(config.late), .name = "the receive window"});
  if (sender != root && listener != root) {
    plotted.lines.push_back(line(sender, root, {.stroke = paint::blue, .width = 1.5, .dash = {{6, 3}}}));
    plotted.lines.push_back(line(listener, root, {.stroke = paint::slate, .width = 1.5, .dash = {{2, 3}}}));
  }
  plotted.lines.push_back(line(sender, listener, {.stroke = paint::vermilion, .width = 2}));
  plotted.marks.push_back({.at = plotted.lines.back().points.back(), .text = "missed"});
  return plotted;
}

} // namespace tdmacheck::tsch
