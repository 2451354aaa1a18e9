#include "protocols/gmac/story/schedule.hpp"

#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <numeric>

namespace tdmacheck::gmac {
namespace {

/// A browser takes minutes to lay out more.
constexpr node_id most_rows = 100'000;

/// Has a row for each node, and grows by columns.
class node_table {
public:
  explicit node_table(const layout& net) {
    std::vector<node_id> order(net.graph.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](node_id node) { return net.tsn[node]; });
    cells_.rows.resize(order.size());
    for (const node_id node : order)
      cells_.subjects.push_back({node});
    add({.title = "node"}, [&](node_id node) { return net.graph.names[node]; });
    add({.title = "slot", .holds_numbers = true},
        [&](node_id node) { return std::to_string(net.tsn[node]); });
    add({.title = "neighbours", .holds_numbers = true},
        [&](node_id node) { return std::to_string(net.graph.neighbours[node].size()); });
  }

  template <class CellOf>
  void add(document::table::column column, const CellOf& cell_of) {
    cells_.columns.push_back(std::move(column));
    for (std::size_t k = 0; k < cells_.rows.size(); ++k)
      cells_.rows[k].emplace_back(cell_of(cells_.subjects[k].front()));
  }

  void append_to(document::result& out, const std::string& caption) && {
    out.add_appendix("The schedule", caption, std::move(cells_));
  }

private:
  document::table cells_;
};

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
  struct tightest {
    double margin;
    node_id other;
  };
  std::vector<std::optional<tightest>> of_node(config.graph().size());
  for (const lineage::link_margins& each : margins.links) {
    const double margin = lineage::overall_margin(each);
    for (const auto& [node, other] : {link{each.sender, each.listener}, link{each.listener, each.sender}})
      if (!of_node[node] || margin < of_node[node]->margin)
        of_node[node] = {.margin = margin, .other = other};
  }
  table.add({.title = "least margin", .holds_numbers = true}, [&](node_id node) -> std::string {
    return of_node[node] ? margin_text(of_node[node]->margin, config) : "";
  });
  table.add({.title = "on the link with"}, [&](node_id node) -> std::string {
    return of_node[node] ? config.graph().names[of_node[node]->other] : "";
  });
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
    node_table(net).append_to(out, fmt::format("{}, by slot.", counted(net.graph.size(), "node")));
}

void add_schedule(document::result& out, const configuration& config, const lineage::diagnosis* margins,
                  const lineage::critical_nodes* critical) {
  if (!fits_in_a_table(out, config.graph()))
    return;
  const timing& time = config.time;
  node_table table(*config.net);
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
      out, fmt::format("{}, by slot. A message lasts {}, and its time counts from the start of the frame.",
                       counted(config.graph().size(), "node"),
                       length_text(time.k0 - time.guard - time.tail, config)));
}

} // namespace tdmacheck::gmac
