#include "protocols/tsch/offsets/ideals.hpp"

namespace tdmacheck::tsch {

ideals::ideals(const configuration& checked) : config(checked), nodes(checked.graph().size()) {
  const layout& net = *config.net;
  const duration root_drift = config.clocks[net.root].drift;
  for (const node_id node : net.order) {
    of_node& own = nodes[node];
    own.rank = net.depth[node] * net.graph.size() + node;
    if (node == net.root) {
      own.leading.next = node;
      own.following.next = node;
      continue;
    }
    const timekeeping clock = config.clocks[node];
    own.leader_gain = clock.drift - root_drift;
    own.leader_stay = own.leader_gain > 0 ? clock.period : 1;
    if (config.clamp)
      own.renewal_cost = *config.clamp - wide{clock.period} * (clock.drift + root_drift);
    if (own.renewal_cost && *own.renewal_cost < 0)
      own.runaway = node;

    // Among equal gains, a quick leader and a slow follower collide least.
    const auto as_leader = [&](node_id s) {
      return std::pair(nodes[s].leading.gain, -nodes[s].leading.length);
    };
    const auto as_follower = [&](node_id s) {
      return std::pair(nodes[s].following.gain, nodes[s].following.length);
    };
    const node_id led_to = std::ranges::max(net.sources[node], {}, as_leader);
    const node_id followed_to = std::ranges::max(net.sources[node], {}, as_follower);
    const ideal_way& led_on = nodes[led_to].leading;
    const ideal_way& followed_on = nodes[followed_to].following;
    own.leading = {
        .gain = led_on.gain + leader_step(node), .length = led_on.length + own.leader_stay, .next = led_to};
    own.following = {.gain = followed_on.gain + follower_step(node),
                     .length = followed_on.length + clock.period,
                     .next = followed_to};

    // If both ways pass this node, the leader has left it when the follower comes exactly if it reaches the
    // root at least so many slots before the follower does.
    const slots headway = own.following.length - own.leading.length + own.leader_stay;
    own.leading.headway = std::max(headway, led_on.headway);
    own.following.headway = std::max(headway, followed_on.headway);
    for (const node_id source : net.sources[node])
      if (nodes[source].runaway)
        own.runaway = nodes[source].runaway;
  }
}

wide ideals::leader_step(node_id node) const {
  return wide{nodes[node].leader_gain} * nodes[node].leader_stay + config.sync_error;
}

wide ideals::follower_step(node_id node) const {
  const timekeeping clock = config.clocks[node];
  return wide{clock.period} * (clock.drift + config.clocks[config.net->root].drift) + config.sync_error;
}

slots ideals::lead_that_suffices(node_id leader, node_id follower) const {
  const ideal_way& leading = nodes[leader].leading;
  const ideal_way& following = nodes[follower].following;
  // The node that is later in the order lies on no way of the other.
  slots on_leaders = leading.headway;
  slots on_followers = following.headway;
  if (nodes[leader].rank > nodes[follower].rank)
    on_leaders = nodes[leading.next].leading.headway;
  if (nodes[follower].rank > nodes[leader].rank)
    on_followers = nodes[following.next].following.headway;
  return std::min(on_leaders, on_followers) + leading.length - following.length;
}

} // namespace tdmacheck::tsch
