#pragma once

#include "protocols/tsch/configuration.hpp"

namespace tdmacheck::tsch {

/// The best way from a node to the root for one token, if the other were not in its way.
struct ideal_way {
  wide gain = 0;
  slots length = 0;
  /// The source that it takes first.
  node_id next = 0;
  /// How many slots before the follower the leader must reach the root, so as to be out of its way on every
  /// node of this one.
  slots headway = INT64_MIN / 8;
};

/// The leader reaches the root first, and drifts with it until the follower comes. So the follower gains the
/// root's drift beside its own node's in each slot, and the leader loses it.
struct ideals {
  /// The configuration must outlive it.
  explicit ideals(const configuration& checked);

  struct of_node {
    ideal_way leading{};
    ideal_way following{};
    /// What the leader gains in a slot here, and so how long it would like to stay: a period, or one slot.
    duration leader_gain = 0;
    slots leader_stay = 1;
    /// What a follower loses by a clamped correction and the period that follows it. If that is negative it
    /// can gain without end.
    std::optional<wide> renewal_cost{};
    /// This node or one of its ancestors at which it can, if there is one.
    std::optional<node_id> runaway{};
    /// Its place in an order by depth. That puts sources first, and keeps the tokens abreast, so that few
    /// pairs of nodes come up.
    std::int64_t rank = 0;
  };

  /// What each token gains by its ideal stay on a node and the move from there.
  [[nodiscard]] wide leader_step(node_id node) const;
  [[nodiscard]] wide follower_step(node_id node) const;

  /// From this lead on, the two ideal ways do not collide.
  [[nodiscard]] slots lead_that_suffices(node_id leader, node_id follower) const;

  const configuration& config;
  std::vector<of_node> nodes;
};

} // namespace tdmacheck::tsch
