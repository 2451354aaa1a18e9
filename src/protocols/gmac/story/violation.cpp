#include "protocols/gmac/story/violation.hpp"

#include "protocols/gmac/pictures/timeline.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <utility>

namespace tdmacheck::gmac {
namespace {

struct event {
  duration time;
  node_id node;
};

/// A node's ticks since some moment.
struct stretch {
  ticks count = 0;
  duration length = 0;
  /// The message that began it; none for the start.
  std::optional<event> since{};
};

/// The third of the allowed range in which a mean period lies.
enum class pace : std::uint8_t { fast, middling, slow };

const char* name_of(pace speed) {
  constexpr std::array names{"fast", "at a middling rate", "slow"};
  return names.at(static_cast<std::size_t>(speed));
}

pace pace_of(const stretch& s, periods time) {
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
  const periods allowed = config.time.of(node);
  std::string since = "the start";
  if (s.since && s.since->node == node)
    since = fmt::format("its own message at time {}", s.since->time);
  else if (s.since)
    since = fmt::format("node {}'s message at time {}", graph.names[s.since->node], s.since->time);
  return fmt::format("Node {}'s clock ran {}: {} since {}, {:.9g} apart on average (allowed: {} to {}).",
                     graph.names[node], name_of(pace_of(s, allowed)), counted(s.count, "tick"), since,
                     static_cast<double>(s.length) / static_cast<double>(s.count), allowed.min, allowed.max);
}

struct node_history {
  stretch whole;
  /// Since the last message that took effect.
  stretch recent;
  /// A message that takes effect at the next tick.
  std::optional<event> unapplied;
  duration last_sent = 0;
};

void note(const trace::step& s, const topology& graph, std::vector<node_history>& nodes) {
  node_history& node = nodes[s.node];
  if (s.is_send()) {
    node.last_sent = s.time;
    node.unapplied = {s.time, s.node};
    for (const node_id listener : graph.listeners_of(s.node))
      if (!s.is_lost_by(listener))
        nodes[listener].unapplied = node.unapplied;
  }
  if (!s.is_ticking())
    return;
  if (node.unapplied)
    node.recent = {.since = std::exchange(node.unapplied, std::nullopt)};
  for (stretch* each : {&node.whole, &node.recent}) {
    each->count += s.count;
    each->length += s.count * s.period;
  }
}

/// The lost messages and the failure of a run, in its order.
class fault_log {
public:
  explicit fault_log(const configuration& config) : config_(config) {}

  void note(const trace::step& s, const node_state& after) {
    if (!s.fails && s.lost.empty())
      return;
    const topology& graph = config_.graph();
    const std::string when = fmt::format("at time {}, in slot {} of frame {}", time_text(s.time, config_),
                                         after.slots % config_.time.frame, after.slots / config_.time.frame);
    if (s.fails)
      sentences_.push_back(fmt::format("Node {} failed {}.", graph.names[s.node], when));
    for (const node_id listener : s.lost) {
      if (graph.is_weak({s.node, listener}))
        ++missed_on_weak_[{s.node, listener}];
      else if (++losses_ <= most_told)
        sentences_.push_back(fmt::format("Node {} missed node {}'s message {}.", graph.names[listener],
                                         graph.names[s.node], when));
    }
  }

  std::vector<std::string> sentences() && {
    if (losses_ > most_told)
      sentences_.push_back(
          fmt::format("The trace has {}.", counted(losses_ - most_told, "more missed message")));
    std::vector<std::string> weak;
    for (const auto& [missed, count] : missed_on_weak_)
      weak.push_back(fmt::format("node {} missed {} of node {}", config_.graph().names[missed.listener],
                                 counted(count, "message"), config_.graph().names[missed.sender]));
    if (!weak.empty())
      sentences_.push_back(fmt::format("On weak links, {}.", enumerate(weak, most_told)));
    return std::move(sentences_);
  }

private:
  static constexpr std::int64_t most_told = 6;

  const configuration& config_;
  std::vector<std::string> sentences_;
  std::int64_t losses_ = 0;
  std::map<arc, std::int64_t> missed_on_weak_;
};

std::vector<std::string> sentences_on(const replay_result& end, const std::vector<node_history>& nodes,
                                      const std::vector<std::string>& faults, const configuration& config) {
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
  sentences.insert(sentences.end(), faults.begin(), faults.end());
  if (config.time.min == config.time.max) {
    sentences.emplace_back(
        "No clock ran fast or slow: a node follows a message only at its next tick, and that alone "
        "put the two apart.");
    return sentences;
  }
  for (const node_id node : {sender, neighbour})
    if (nodes[node].recent.count != 0 && !config.time.of(node).is_perfect())
      sentences.push_back(clock_sentence(node, nodes[node].recent, config));
  for (const pace speed : {pace::fast, pace::slow}) {
    std::vector<std::string> others;
    for (node_id k = 0; k < graph.size(); ++k)
      if (k != sender && k != neighbour && pace_of(nodes[k].whole, config.time.of(k)) == speed)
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
  fault_log faults(run.config);
  explained_run result{.end = replay(run, [&](const trace::step& s, std::span<const node_state> after) {
                         note(s, graph, nodes);
                         faults.note(s, after[s.node]);
                       })};
  if (result.end.found)
    result.sentences = sentences_on(result.end, nodes, std::move(faults).sentences(), run.config);
  return result;
}

} // namespace tdmacheck::gmac
