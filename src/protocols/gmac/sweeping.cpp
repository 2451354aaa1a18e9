#include "protocols/gmac/sweeping.hpp"

#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/constraints.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/story/description.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

double duty_cycle_of_row(const std::vector<std::int64_t>& values) {
  constexpr std::size_t frame_column = 1;
  constexpr std::size_t active_column = 2;
  return duty_cycle({.frame = values.at(frame_column), .active = values.at(active_column)});
}

} // namespace

protocol::sweep_scheme sweep_scheme() {
  // With two nodes C1 is not necessary.
  protocol::published_constraints constraints{
      .names = clique_constraint_names(), .joint_name = "C1-C3", .scope = "clique", .least_nodes = 3};
  return {.resolved_columns = {"nodes", "frame", "active", "k0", "guard", "tail", "min", "max"},
          .given_columns = {"ppm"},
          .tick_rate = "clock",
          .duty_cycle = duty_cycle_of_row,
          .constraints = std::move(constraints),
          .constants_of_flags = {{"guard", "g"}, {"tail", "t"}},
          .model_title = "gMAC, as shipped"};
}

protocol::sweep_point sweep_point_of(const configuration& config) {
  const timing& time = config.time;
  const std::vector<protocol::constraint_value> values = clique_constraints().evaluate(constants_of(config));
  std::vector<wide> slack;
  slack.reserve(values.size());
  for (const protocol::constraint_value& each : values)
    slack.push_back(each.sides.value().right - each.sides.value().left);
  return {.values = {config.graph().size(), time.frame, time.active, time.k0, time.guard, time.tail, time.min,
                     time.max},
          .slack = std::move(slack),
          .in_scope = config.graph().is_clique() && config.is_ideal()};
}

std::string grid_identity(const configuration& config, const settings& given) {
  nlohmann::ordered_json network = to_json(configuration{.net = config.net, .time = {}});
  if (!config.graph().built_in)
    network.erase("topology"); // A file may be elsewhere on another machine.
  for (node_id node = 0; node < config.graph().ppm.size(); ++node)
    if (const std::optional<decimal>& own = config.graph().ppm[node])
      network["ppm"].push_back({node, own->text()});
  if (configured(config).has_risk()) // Only the risk depends on the ratios of links that count.
    for (const network::listed_arc& each : config.graph().ratios)
      network["ratios"].push_back({each.ends.sender, each.ends.listener, each.ratio});
  std::string text = network.dump();
  if (given.find("tsn") != nullptr)
    text += "tsn";
  if (config.clock)
    text += config.clock->text();
  return text;
}

} // namespace tdmacheck::gmac
