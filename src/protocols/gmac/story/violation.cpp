#include "protocols/gmac/story/violation.hpp"

#include "protocols/gmac/pictures/timeline.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <utility>

namespace tdmacheck::gmac {
namespace {

/// A node's ticks since some moment.
struct stretch {
  ticks count = 0;
  duration length = 0;
  /// The message that began it; none for the start.
  std::optional<trace::step> since{};
};

/// The third of the allowed range in which a mean period lies.
enum class pace : std::uint8_t { fast, middling, slow };

const char* name_of(pace speed) {
  constexpr std::array names{"fast", "at a middling rate", "slow"};
  return names.at(static_cast<std::size_t>(speed));
}

pace pace_of(const stretch& s, const timing& time) {
  const wide above_fastest = wide{s.length} - wide{s.count} * time.min;
  const wide range = wide{s.count} * (time.max - time.min);
  if (3 * above_fastest < range)
    return pace::fast;
  if (3 * above_fastest > 2 * range)
    return pace::slow;
  return pace::middling;
}

std::string clock_sentence(node_id node, const stretch& s, const configuration& config) {
  const topology& graph = config.graph();
  std::string since = "the start";
  if (s.since && s.since->node == node)
    since = fmt::format("its own message at time {}", s.since->time);
  else if (s.since)
    since = fmt::format("node {}'s message at time {}", graph.names[s.since->node], s.since->time);
  return fmt::format("Node {}'s clock ran {}: {} since {}, {:.9g} apart on average (allowed: {} to {}).",
                     graph.names[node], name_of(pace_of(s, config.time)), counted(s.count, "tick"), since,
                     static_cast<double>(s.length) / static_cast<double>(s.count), config.time.min,
                     config.time.max);
}

struct node_history {
  stretch whole;
  /// Since the last message that took effect.
  stretch recent;
  /// A message that takes effect at the next tick.
  std::optional<trace::step> unapplied;
  duration last_sent = 0;
};

void note(const trace::step& s, const topology& graph, std::vector<node_history>& nodes) {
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

std::vector<std::string> sentences_on(const replay_result& end, const std::vector<node_history>& nodes,
                                      const configuration& config) {
  const topology& graph = config.graph();
  const auto [sender, neighbour] = end.found.value();
  const node_state& from = end.nodes[sender];
  const node_state& to = end.nodes[neighbour];
  const duration sent = nodes[sender].last_sent;
  const slot frame = config.time.frame;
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
  for (const pace speed : {pace::fast, pace::slow}) {
    std::vector<std::string> others;
    for (node_id k = 0; k < graph.size(); ++k)
      if (k != sender && k != neighbour && pace_of(nodes[k].whole, config.time) == speed)
        others.push_back(graph.names[k]);
    if (!others.empty())
      sentences.push_back(
          fmt::format("Other clocks that ran {} over the whole run: {}.", name_of(speed), enumerate(others)));
  }
  return sentences;
}

} // namespace

std::string violating_run::file_text() const { return to_text(run_); }

std::vector<std::string> violating_run::explain(document::result& out, int depth) const {
  std::vector<std::string> sentences = replay_and_explain(run_).sentences;
  if (depth == 0)
    out.add(document::passage().add_all(sentences));
  else
    out.continue_with(document::passage().add_all(sentences, depth));
  if (out.wanted.review)
    add_timeline(out, run_);
  return sentences;
}

explained_run replay_and_explain(const trace& run) {
  const topology& graph = run.config.graph();
  std::vector<node_history> nodes(graph.size());
  explained_run result{.end = replay(run, [&](const trace::step& s, auto) { note(s, graph, nodes); })};
  if (result.end.found)
    result.sentences = sentences_on(result.end, nodes, run.config);
  return result;
}

} // namespace tdmacheck::gmac
