#include "report/violation.hpp"

#include "support/text.hpp"

#include <utility>

namespace tdmacheck::report {
namespace {

using tdma::duration;
using tdma::node_id;

/// A node's ticks since some moment.
struct stretch {
  tdma::ticks count = 0;
  duration length = 0;
  /// The message that began it; none for the start.
  std::optional<tdma::trace::step> since{};
};

/// Where the mean period lies: -1 in the fastest third of the allowed range, 1 in the slowest, else 0.
int pace(const stretch& s, const tdma::timing& time) {
  const wide above = 3 * (wide{s.length} - wide{s.count} * time.min);
  const wide range = wide{s.count} * (time.max - time.min);
  return above < range ? -1 : above > 2 * range ? 1 : 0;
}

std::string clock_sentence(node_id node, const stretch& s, const tdma::configuration& config) {
  const tdma::topology& graph = config.graph();
  const std::string since =
      !s.since ? "the start"
               : fmt::format("{} message at time {}",
                             s.since->node == node ? "its own" : "node " + graph.names[s.since->node] + "'s",
                             s.since->time);
  const int speed = pace(s, config.time);
  return fmt::format(
      "Node {}'s clock ran {}: {} since {}, {:.9g} apart on average (allowed: {} to {}).", graph.names[node],
      speed < 0   ? "fast"
      : speed > 0 ? "slow"
                  : "at a middling rate",
      counted(s.count, "tick"), since, static_cast<double>(s.length) / static_cast<double>(s.count),
      config.time.min, config.time.max);
}

struct node_history {
  stretch whole;
  /// Since the last message that took effect.
  stretch recent;
  /// A message that takes effect at the next tick.
  std::optional<tdma::trace::step> unapplied;
  duration last_sent = 0;
};

void note(const tdma::trace::step& s, const tdma::topology& graph, std::vector<node_history>& nodes) {
  node_history& node = nodes[s.node];
  if (s.is_send()) {
    node.last_sent = s.time;
    node.unapplied = s;
    for (const node_id listener : graph.neighbours[s.node])
      nodes[listener].unapplied = s;
    return;
  }
  if (node.unapplied)
    node.recent = {.since = std::exchange(node.unapplied, std::nullopt)};
  for (stretch* each : {&node.whole, &node.recent}) {
    each->count += s.count;
    each->length += s.count * s.period;
  }
}

std::vector<std::string> sentences_on(const tdma::replay_result& end, const std::vector<node_history>& nodes,
                                      const tdma::configuration& config) {
  const tdma::topology& graph = config.graph();
  const auto [sender, neighbour] = end.found.value();
  const tdma::node_state& from = end.nodes[sender];
  const tdma::node_state& to = end.nodes[neighbour];
  const duration sent = nodes[sender].last_sent;
  const tdma::slot frame = config.time.frame;
  std::vector<std::string> sentences{fmt::format("Node {} began to send at time {}, in slot {} of frame {}.",
                                                 graph.names[sender], time_text(sent, config),
                                                 from.slots % frame, from.slots / frame)};
  const std::string when =
      end.end == sent ? "At that moment"
                      : fmt::format("At time {}, while it was still sending,", time_text(end.end, config));
  sentences.push_back(fmt::format("{} its neighbour {} was {} in slot {}, at tick {} of {}.", when,
                                  graph.names[neighbour], to.slots < from.slots ? "still" : "already",
                                  to.slots % frame, to.clk, config.time.k0));
  if (config.time.min == config.time.max) {
    sentences.emplace_back(
        "No clock ran fast or slow: a node follows a message only at its next tick, and that alone "
        "put the two apart.");
    return sentences;
  }
  for (const node_id node : {sender, neighbour})
    if (nodes[node].recent.count != 0)
      sentences.push_back(clock_sentence(node, nodes[node].recent, config));
  for (const int speed : {-1, 1}) {
    std::vector<std::string> others;
    for (node_id k = 0; k < graph.size(); ++k)
      if (k != sender && k != neighbour && pace(nodes[k].whole, config.time) == speed)
        others.push_back(graph.names[k]);
    if (!others.empty())
      sentences.push_back(fmt::format("Other clocks that ran {} over the whole run: {}.",
                                      speed < 0 ? "fast" : "slow", enumerate(others)));
  }
  return sentences;
}

} // namespace

std::optional<double> microseconds(double count, const tdma::configuration& config) {
  return config.clock ? std::optional(count * 1e6 / config.clock->approximate()) : std::nullopt;
}

std::string time_text(duration time, const tdma::configuration& config) {
  const double count = 2 * static_cast<double>(time) / static_cast<double>(config.time.min + config.time.max);
  const std::optional<double> real = microseconds(count, config);
  return real ? fmt::format("{} ({:.6f} s)", time, *real / 1e6) : std::to_string(time);
}

std::vector<std::string> explain(const tdma::trace& run) { return replay_and_explain(run).sentences; }

explained_run replay_and_explain(const tdma::trace& run) {
  const tdma::topology& graph = run.config.graph();
  std::vector<node_history> nodes(graph.size());
  explained_run result{
      .end = tdma::replay(run, [&](const tdma::trace::step& s, auto) { note(s, graph, nodes); })};
  if (result.end.found)
    result.sentences = sentences_on(result.end, nodes, run.config);
  return result;
}

} // namespace tdmacheck::report
