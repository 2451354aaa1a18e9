#pragma once

#include "protocols/gmac/runs/replay.hpp"

namespace tdmacheck::gmac {

/// Why a step is not allowed; nothing if it is.
using rejection = std::optional<std::string>;

/// The protocol's rules for each node, as the replayer applies them. Whoever calls keeps the steps of
/// different nodes in a possible order.
class node_rules {
public:
  explicit node_rules(const configuration& config)
      : nodes(config.graph().size()), graph_(config.graph()), tsn_(config.net->tsn), time_(config.time),
        allowed_(config.faults) {}

  std::vector<node_state> nodes;

  rejection apply(const trace::step& s);
  /// That the node should have ticked again before `now`.
  [[nodiscard]] rejection overdue(node_id node, duration now) const;
  /// How many more ticks bring the node to the end of its guard, if it hears nothing meanwhile.
  [[nodiscard]] ticks ticks_until_message(node_id node) const;
  [[nodiscard]] std::optional<violation> find_violation() const;
  [[nodiscard]] bool some_message_is_due() const { return about_to_send_ != 0; }

private:
  [[nodiscard]] slot slot_of(const node_state& state) const { return state.slots % time_.frame; }
  [[nodiscard]] ticks quiet_ticks(const node_state& state, slot own_slot) const;
  ticks advance(node_state& state, slot own_slot, ticks most) const;
  rejection hear(node_id node, duration now);
  rejection start_message(const trace::step& s);
  rejection count_losses(const trace::step& s);
  rejection fail(node_id node, duration now);
  rejection tick_repeatedly(const trace::step& s);

  const topology& graph_;
  const std::vector<slot>& tsn_;
  timing time_;
  fault_limits allowed_;
  fault_limits used_;
  std::size_t about_to_send_ = 0;
};

} // namespace tdmacheck::gmac
