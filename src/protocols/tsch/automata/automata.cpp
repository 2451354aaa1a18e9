#include "protocols/tsch/automata/automata.hpp"

#include "protocol/node_comments.hpp"
#include "protocols/tsch/settings/exact_time.hpp"
#include "support/text.hpp"

#include <numeric>

namespace tdmacheck::tsch {
namespace {

/// Of UPPAAL's plain `int`.
constexpr std::int64_t max_integer = 32'767;
constexpr node_id max_model_nodes = 100;
/// Each value of a `select` is an edge of its own.
constexpr std::int64_t max_choices = 200'000;

duration most_drift(const configuration& config) {
  return std::ranges::max(config.clocks, {}, &timekeeping::drift).drift;
}

void refuse_if_too_large(const configuration& config, duration unit) {
  const topology& graph = config.graph();
  if (graph.size() > max_model_nodes)
    throw input_error("the network has {}, and the limit of TSCH's timed automata is {}",
                      counted(graph.size(), "node"), max_model_nodes);
  for (node_id node = 0; node < graph.size(); ++node)
    if (node != config.net->root && config.clocks[node].period > max_integer)
      throw input_error("the sync-period of node {} is {}, and the limit of TSCH's timed automata is {}",
                        graph.names[node], counted(config.clocks[node].period, "slot"),
                        with_thousands(max_integer));
  const auto refuse_past = [&](wide count, std::int64_t most, std::string_view what) {
    if (count > most)
      throw input_error(
          "in units of {}, the greatest that divide every drift, the sync-error and the clamp, {} "
          "is {}, and the limit of TSCH's timed automata is {}",
          time_text(unit, config.scale), what, count, with_thousands(most));
  };
  refuse_past(std::max(config.early, config.late) / unit, max_integer, "the window's wider side");
  refuse_past(config.clamp.value_or(0) / unit, max_integer, "the clamp");
  // A slot begins only if each node is within the window of its sources.
  const wide furthest = wide{config.window() / unit} * std::ranges::max(config.net->depth) +
                        (config.sync_error + 2 * most_drift(config)) / unit;
  refuse_past(furthest, max_integer, "the widest offset from the root that the window and the depth allow");
  const wide errors = 2 * (config.sync_error / unit) + 1;
  const wide drifts = 2 * (most_drift(config) / unit) + 1;
  refuse_past(graph.size() * (graph.size() * errors + drifts), max_choices,
              "the number of choices of a source, an error and a drift");
}

void set_lists(protocol::automata& result, const configuration& config, duration unit) {
  const layout& net = *config.net;
  const std::size_t nodes = net.graph.size();
  const auto list = [&](const char* name) -> std::vector<std::int64_t>& {
    result.dimensions[name] = {nodes};
    return result.constants[name] = std::vector<std::int64_t>(nodes);
  };
  std::vector<std::int64_t>& drift = list("drift");
  std::vector<std::int64_t>& period = list("period");
  std::vector<std::int64_t>& place = list("place");
  auto turn = static_cast<std::int64_t>(nodes);
  for (const node_id node : net.order) {
    drift[node] = config.clocks[node].drift / unit;
    period[node] = node == net.root ? shortest_period : config.clocks[node].period;
    place[node] = --turn;
  }
}

void set_matrices(protocol::automata& result, const layout& net) {
  const std::size_t nodes = net.graph.size();
  std::vector<std::int64_t> sources(nodes * nodes);
  for (node_id node = 0; node < nodes; ++node)
    for (const node_id source : net.sources[node])
      sources[node * nodes + source] = 1;
  std::vector<std::int64_t> links(nodes * nodes);
  for (const auto& [a, b] : net.links)
    links[a * nodes + b] = links[b * nodes + a] = 1;
  result.constants["source"] = std::move(sources);
  result.constants["link"] = std::move(links);
  result.dimensions["source"] = result.dimensions["link"] = {nodes, nodes};
}

protocol::sign_of_life taking_turns(const layout& net) {
  protocol::sign_of_life sign{.complaint = "{} can never take a turn"};
  for (node_id node = 0; node < net.graph.size(); ++node)
    if (node != net.root)
      sign.witnesses.push_back({fmt::format("Node({}).DRIFT", node), net.graph.names[node]});
  return sign;
}

} // namespace

duration offset_unit(const configuration& config) {
  duration unit = std::gcd(config.sync_error, config.clamp.value_or(0));
  for (const timekeeping& clock : config.clocks)
    unit = std::gcd(unit, clock.drift);
  if (unit == 0) // No offset ever changes.
    return config.slot;
  return unit;
}

protocol::automata automata_of(const configuration& config) {
  const duration unit = offset_unit(config);
  refuse_if_too_large(config, unit);
  protocol::automata result;
  // A multiple of the unit is within a side of the window exactly if it is within that side rounded down.
  result.constants = {{"N", {config.graph().size()}},
                      {"root", {config.net->root}},
                      {"early", {config.early / unit}},
                      {"late", {config.late / unit}},
                      {"sync_error", {config.sync_error / unit}},
                      {"has_clamp", {config.clamp.has_value()}},
                      {"clamp", {config.clamp.value_or(0) / unit}},
                      {"most_drift", {most_drift(config) / unit}}};
  set_lists(result, config, unit);
  set_matrices(result, *config.net);
  result.invariant = "A[] !Slots.MISSED";
  result.probe = result.invariant;
  result.comments = protocol::comments_on_names(config.graph().names);
  result.comments.insert(result.comments.begin(),
                         fmt::format("Offsets are in units of {}.", time_text(unit, config.scale)));
  result.signs_of_life = {taking_turns(*config.net)};
  return result;
}

} // namespace tdmacheck::tsch
