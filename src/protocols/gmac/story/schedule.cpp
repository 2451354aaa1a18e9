#include "protocols/gmac/story/schedule.hpp"

#include "drawing/node_table.hpp"
#include "protocols/gmac/pictures/network_picture.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

namespace tdmacheck::gmac {
namespace {

using drawing::most_rows;
using drawing::node_table;

/// Says so if it does not.
bool fits_in_a_table(document::result& out, const topology& graph) {
  if (graph.size() <= most_rows)
    return true;
  out.add_fact(
      "Schedule",
      fmt::format("it has more than the {} rows that a table can show; 'check --json' lists the slots",
                  with_thousands(most_rows)),
      document::audience::reviewer);
  return false;
}

void add_tightest_links(node_table& table, const configuration& config, const lineage::diagnosis& margins) {
  std::vector<drawing::ranked_link> links;
  links.reserve(margins.links.size());
  for (const lineage::link_margins& each : margins.links)
    links.push_back({.way = {each.sender, each.listener}, .margin = lineage::overall_margin(each)});
  table.add_tightest_links(links, margin_scale_of(config));
}

void add_critical(node_table& table, const lineage::critical_nodes& critical) {
  table.add({.title = "critical"}, [&](node_id node) -> document::table::cell {
    if (std::ranges::binary_search(critical.certain, node))
      return {"yes", document::tone::bad, ""};
    if (std::ranges::binary_search(critical.undecided, node))
      return {"undecided", document::tone::undecided, ""};
    return "no";
  });
}

} // namespace

void add_slots(document::result& out, const layout& net) {
  if (fits_in_a_table(out, net.graph))
    node_table(net.graph, "slot", net.tsn)
        .append_to(out, "The schedule", fmt::format("{}, by slot.", counted(net.graph.size(), "node")));
}

void add_schedule(document::result& out, const configuration& config, const lineage::diagnosis* margins,
                  const lineage::critical_nodes* critical) {
  if (!fits_in_a_table(out, config.graph()))
    return;
  const timing& time = config.time;
  node_table table(config.graph(), "slot", config.net->tsn);
  table.add({.title = config.clock ? "sends at (ms)" : "sends at (ticks)", .holds_numbers = true},
            [&](node_id node) {
              const ticks count = config.net->tsn[node] * time.k0 + time.guard;
              if (const std::optional<double> real = microseconds(static_cast<double>(count), config))
                return fmt::format("{:.3f}", *real / microseconds_a_millisecond);
              return std::to_string(count);
            });
  if (time.mixed)
    table.add({.title = "crystal (ppm)", .holds_numbers = true},
              [&](node_id node) { return fmt::format("±{:.6g}", ppm_of(time.of(node))); });
  if (margins != nullptr)
    add_tightest_links(table, config, *margins);
  if (critical != nullptr)
    add_critical(table, *critical);
  std::move(table).append_to(
      out, "The schedule",
      fmt::format("{}, by slot. A message lasts {}, and its time counts from the start of the frame.",
                  counted(config.graph().size(), "node"),
                  length_text(time.k0 - time.guard - time.tail, config)));
}

} // namespace tdmacheck::gmac
