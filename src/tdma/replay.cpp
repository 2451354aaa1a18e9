#include "tdma/replay.hpp"

#include <algorithm>

namespace tdmacheck::tdma {
namespace {

using rejection = std::optional<std::string>;

class replayer {
public:
  explicit replayer(const configuration& config)
      : nodes(config.graph().size()), graph_(config.graph()), tsn_(config.net->tsn), p_(config.time) {}

  rejection apply(const trace::step& s) {
    if (s.time < now_)
      return fmt::format("time goes back from {} to {}", now_, s.time);
    if (s.time > now_ && about_to_send_ != 0)
      return fmt::format("time passes although a node had to start its message at {}", now_);
    now_ = s.time;
    return s.is_send() ? start_message(s.node) : tick_repeatedly(s);
  }

  rejection overdue(node_id i) const {
    if (now_ - nodes[i].last_tick <= p_.max)
      return std::nullopt;
    return fmt::format("node {} last ticked at {}, more than max = {} before {}", graph_.names[i],
                       nodes[i].last_tick, p_.max, now_);
  }

  [[nodiscard]] slot csn(node_id i) const { return nodes[i].slots % p_.frame; }

  std::vector<node_state> nodes;

private:
  rejection start_message(node_id i) {
    if (nodes[i].mode != radio::go_send)
      return fmt::format("node {} is not at the end of its guard", graph_.names[i]);
    nodes[i].mode = radio::sending;
    --about_to_send_;
    std::vector<node_id> in_range = graph_.neighbours[i];
    in_range.push_back(i);
    for (const node_id j : in_range) {
      if (rejection late = overdue(j))
        return late;
      nodes[j].heard |= csn(j) < p_.active;
      nodes[j].last_message = now_;
    }
    return std::nullopt;
  }

  void tick(node_id i) {
    node_state& n = nodes[i];
    if (n.mode == radio::wait && n.clk == p_.k0 - 1) {
      ++n.slots;
    } else if (n.mode == radio::wait && csn(i) == tsn_[i] && n.clk == p_.guard - 1) {
      n.mode = radio::go_send;
      ++about_to_send_;
    } else if (n.mode == radio::sending && n.clk == p_.k0 - p_.tail - 1) {
      n.mode = radio::wait;
    }
    n.clk = n.heard ? p_.guard + 1 : (n.clk + 1) % p_.k0;
    n.heard = false;
  }

  /// How many of the node's next ticks do nothing but count.
  [[nodiscard]] ticks quiet_ticks(node_id i) const {
    const node_state& n = nodes[i];
    if (n.heard)
      return 0;
    if (n.mode == radio::sending)
      return std::max<ticks>(p_.k0 - p_.tail - 1 - n.clk, 0);
    return modulo((tsn_[i] - csn(i)) * p_.k0 + p_.guard - 1 - n.clk, p_.frame * p_.k0);
  }

  rejection tick_repeatedly(const trace::step& s) {
    node_state& n = nodes[s.node];
    if (s.count < 0)
      return "a step needs at least one tick";
    if (s.period < p_.min || s.period > p_.max)
      return fmt::format("the period {} is outside [min, max] = [{}, {}]", s.period, p_.min, p_.max);
    if (n.last_tick + wide{s.count} * s.period != s.time)
      return fmt::format("{} ticks of {} after time {} do not end at {}", s.count, s.period, n.last_tick,
                         s.time);
    if (n.last_tick + s.period < n.last_message)
      return fmt::format("its first tick falls before the message at {}, which is an earlier step",
                         n.last_message);
    n.last_tick = s.time;
    for (ticks left = s.count; left > 0; --left) {
      if (n.mode == radio::go_send)
        return fmt::format("node {} ticks past the end of its guard without sending", graph_.names[s.node]);
      const ticks skipped = std::min(quiet_ticks(s.node), left - 1);
      n.slots += (n.clk + skipped) / p_.k0;
      n.clk = (n.clk + skipped) % p_.k0;
      left -= skipped;
      tick(s.node);
    }
    return std::nullopt;
  }

  const topology& graph_;
  const std::vector<slot>& tsn_;
  timing p_;
  duration now_ = 0;
  std::size_t about_to_send_ = 0;
};

} // namespace

replay_result replay(const trace& run, const step_observer& observe) {
  const topology& graph = run.config.graph();
  replayer state(run.config);
  for (std::size_t k = 0; k < run.steps.size(); ++k) {
    if (const rejection why = state.apply(run.steps[k]))
      return {.rejection = fmt::format("step {}: {}", k + 1, *why)};
    if (observe)
      observe(run.steps[k], state.nodes);
  }
  for (node_id i = 0; i < graph.size(); ++i)
    if (const rejection why = state.overdue(i))
      return {.rejection = "at the end: " + *why};
  for (node_id i = 0; i < graph.size(); ++i)
    for (const node_id j : graph.neighbours[i])
      if (state.nodes[i].mode == radio::sending && state.csn(i) != state.csn(j))
        return {violation{i, j}, {}, std::move(state.nodes)};
  return {.rejection =
              "the steps are legal, but after the last one every sender's neighbours are in its slot"};
}

} // namespace tdmacheck::tdma
