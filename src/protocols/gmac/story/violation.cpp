#include "protocols/gmac/story/violation.hpp"

#include "protocols/gmac/messages/forest.hpp"
#include "protocols/gmac/pictures/timeline.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <cmath>
#include <map>

namespace tdmacheck::gmac {
namespace {

using lineage::slip;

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
    weak.reserve(missed_on_weak_.size());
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

/// What happened, before why.
std::vector<std::string> event_sentences(const replay_result& end, duration sent,
                                         const configuration& config) {
  const topology& graph = config.graph();
  const auto [sender, neighbour] = end.found.value();
  const node_state& from = end.nodes[sender];
  const node_state& to = end.nodes[neighbour];
  const slot frame = config.time.frame;
  std::string when = "At that moment";
  if (end.end != sent)
    when = fmt::format("At time {}, while it was still sending,", time_text(end.end, config));
  return {fmt::format("Node {} began to send at time {}, in slot {} of frame {}.", graph.names[sender],
                      time_text(sent, config), from.slots % frame, from.slots / frame),
          fmt::format("{} its neighbour {} was {} in slot {}, at tick {} of {}.", when,
                      graph.names[neighbour], to.slots < from.slots ? "still" : "already", to.slots % frame,
                      to.clk, config.time.k0)};
}

std::string slip_sentence(const cause& why, const configuration& config) {
  const timing& time = config.time;
  const std::string& ahead = config.graph().names[why.ahead];
  const std::string& behind = config.graph().names[why.behind];
  const std::string gap = length_text(why.gap, config);
  switch (why.kind) {
  case slip::late:
    return fmt::format(
        "Cause: node {} was late. Its clock was {} behind node {}'s, too much for a guard of {}.", behind,
        gap, ahead, length_text(time.guard, config));
  case slip::early:
    return fmt::format("Cause: node {} was early. Its clock was {} ahead of node {}'s, too much for the {} "
                       "between the guard and the slot's last tick.",
                       ahead, gap, behind, length_text(time.k0 - time.guard - 1, config));
  case slip::tail:
    return fmt::format("Cause: node {} heard the message, and left the slot before it ended. Its clock had "
                       "gained {} on node {}'s, too much for a tail of {}.",
                       ahead, gap, behind, length_text(time.tail, config));
  case slip::lost_tail: break;
  }
  return fmt::format("Cause: node {} missed the message, and left the slot before it ended. Its clock was {} "
                     "ahead of node {}'s, too much for a tail of {}.",
                     ahead, gap, behind, length_text(time.tail, config));
}

std::string fork_sentence(const cause& why, const configuration& config) {
  const std::vector<std::string>& names = config.graph().names;
  const std::string since = time_text(why.since, config);
  std::string text = "The two clocks had followed no common message since the start. From there";
  if (why.fork)
    text = fmt::format("Both clocks go back to node {}'s message at time {}. From there", names[*why.fork],
                       since);
  else if (why.since != 0)
    text = fmt::format(
        "The two clocks had followed no common message since time {} or earlier. From the start", since);
  text += fmt::format(" the time came to node {} in {}, and to node {} in {}", names[why.ahead],
                      counted(why.hops_ahead, "hop"), names[why.behind], counted(why.hops_behind, "hop"));
  if (why.misses != 0)
    text += fmt::format(", with {} on the way", counted(why.misses, "missed message"));
  return text + ".";
}

/// The larger part comes first. One clock's own rate says nothing here: both ends may run slow, and the gap
/// have grown further up their lineages.
std::vector<std::string> share_sentences(const cause& why, const configuration& config) {
  struct share {
    double length;
    std::string source;
  };
  const std::vector<std::string>& names = config.graph().names;
  std::array shares{
      share{why.drift,
            fmt::format("drift: the crystals that carried the time to node {} ran {} than those that "
                        "carried it to node {}",
                        names[why.ahead], why.drift > 0 ? "faster" : "slower", names[why.behind])},
      share{why.gap - why.drift,
            "the hops: a node follows a message only at its next tick, which can put it up "
            "to a tick ahead of the sender"}};
  if (shares[0].length < shares[1].length)
    std::swap(shares[0], shares[1]);
  std::vector<std::string> sentences;
  constexpr double least_worth_telling = 0.005;
  for (const auto& [length, source] : shares)
    if (sentences.empty() || std::abs(length) >= least_worth_telling)
      sentences.push_back(fmt::format("The gap {} by {} through {}.", length < 0 ? "shrank" : "grew",
                                      length_text(std::abs(length), config), source));
  return sentences;
}

/// Whether the slots keep the two lineages apart for ever, even if every message of a living node is heard.
bool never_meet(violation found, std::optional<node_id> failed, const configuration& config) {
  const lineage::timetable receptions(config, failed);
  lineage::reception_id id = 0;
  while (receptions[id].sender != found.sender || receptions[id].listener != found.neighbour)
    ++id;
  return !lineage::forest(receptions)
              .fork_of(receptions.first_message(found.sender), receptions.last_before(receptions[id]));
}

std::optional<std::string> split_sentence(const replay_result& end, const configuration& config) {
  const violation found = end.found.value();
  if (never_meet(found, std::nullopt, config))
    return "With these slots the two never follow a common message: the assignment splits the network.";
  for (node_id node = 0; node < config.graph().size(); ++node)
    if (end.nodes[node].failed && never_meet(found, node, config))
      return fmt::format(
          "Without node {} the two never follow a common message again: its failure splits the "
          "network.",
          config.graph().names[node]);
  return std::nullopt;
}

} // namespace

std::string violating_run::file_text() const { return to_text(run_); }

const explained_run& violating_run::explained() const {
  std::call_once(replayed_, [&] { explained_ = replay_and_explain(run_); });
  return explained_;
}

std::vector<std::string> violating_run::explain(document::result& out, int depth) const {
  const std::vector<std::string>& sentences = explained().sentences;
  if (depth == 0)
    out.add(document::passage().add_all(sentences));
  else
    out.continue_with(document::passage().add_all(sentences, depth));
  if (out.wanted.review)
    add_timeline(out, run_);
  return sentences;
}

explained_run replay_and_explain(const trace& run) {
  const configuration& config = run.config;
  cause_finder causes(config);
  fault_log faults(config);
  explained_run result{.end = replay(run, [&](const trace::step& s, std::span<const node_state> after) {
                         causes.note(s, after);
                         faults.note(s, after[s.node]);
                       })};
  if (!result.end.found)
    return result;
  const cause& why = result.why.emplace(causes.cause_of(*result.end.found));
  std::vector<std::string>& sentences = result.sentences = event_sentences(result.end, why.sent, config);
  sentences.push_back(slip_sentence(why, config));
  if (why.kind != slip::tail) { // Else it all happened within the message.
    if (std::optional<std::string> split = split_sentence(result.end, config))
      sentences.push_back(std::move(*split));
    sentences.push_back(fork_sentence(why, config));
  }
  std::ranges::move(share_sentences(why, config), std::back_inserter(sentences));
  std::ranges::move(std::move(faults).sentences(), std::back_inserter(sentences));
  return result;
}

} // namespace tdmacheck::gmac
