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
  const tdma::trace::step* since = nullptr;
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
      s.since == nullptr
          ? "the start"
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

} // namespace

std::optional<double> microseconds(double count, const tdma::configuration& config) {
  return config.clock ? std::optional(count * 1e6 / config.clock->approximate()) : std::nullopt;
}

std::string time_text(duration time, const tdma::configuration& config) {
  const double count = 2 * static_cast<double>(time) / static_cast<double>(config.time.min + config.time.max);
  const std::optional<double> real = microseconds(count, config);
  return real ? fmt::format("{} ({:.6f} s)", time, *real / 1e6) : std::to_string(time);
}

std::vector<std::string> explain(const tdma::trace& run) {
  const tdma::configuration& config = run.config;
  const tdma::topology& graph = config.graph();
  const tdma::replay_result end = tdma::replay(run);
  const auto [sender, neighbour] = end.found.value();
  const tdma::node_state& from = end.nodes[sender];
  const tdma::node_state& to = end.nodes[neighbour];

  std::vector<stretch> whole(graph.size());
  std::vector<stretch> recent(graph.size());
  std::vector<const tdma::trace::step*> unapplied(graph.size());
  duration sent = 0;
  for (const tdma::trace::step& s : run.steps) {
    if (s.is_send()) {
      sent = s.node == sender ? s.time : sent;
      unapplied[s.node] = &s;
      for (const node_id k : graph.neighbours[s.node])
        unapplied[k] = &s;
      continue;
    }
    if (unapplied[s.node] != nullptr)
      recent[s.node] = {.since = std::exchange(unapplied[s.node], nullptr)};
    for (stretch* each : {&whole[s.node], &recent[s.node]}) {
      each->count += s.count;
      each->length += s.count * s.period;
    }
  }

  const tdma::slot frame = config.time.frame;
  std::vector<std::string> sentences{fmt::format("Node {} began to send at time {}, in slot {} of frame {}.",
                                                 graph.names[sender], time_text(sent, config),
                                                 from.slots % frame, from.slots / frame)};
  const std::string when =
      run.steps.back().time == sent
          ? "At that moment"
          : fmt::format("At time {}, while it was still sending,", time_text(run.steps.back().time, config));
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
    if (recent[node].count != 0)
      sentences.push_back(clock_sentence(node, recent[node], config));
  for (const int speed : {-1, 1}) {
    std::vector<std::string> others;
    for (node_id k = 0; k < graph.size(); ++k)
      if (k != sender && k != neighbour && pace(whole[k], config.time) == speed)
        others.push_back(graph.names[k]);
    if (!others.empty())
      sentences.push_back(fmt::format("Other clocks that ran {} over the whole run: {}.",
                                      speed < 0 ? "fast" : "slow", enumerate(others)));
  }
  return sentences;
}

} // namespace tdmacheck::report
