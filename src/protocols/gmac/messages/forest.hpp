#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac::lineage {

/// Slots run on across frames, in both directions.
struct message {
  node_id sender;
  slot at;
  friend bool operator==(message, message) = default;
};

/// How the timing of a message and that of one listener descend from their nearest common message.
struct fork {
  node_id sender;
  node_id listener;
  /// From the fork to the message. Zero if the lineages never meet.
  slot span = 0;
  /// How often each side resynchronises to another node on the way.
  std::int64_t sender_hops = 0;
  std::int64_t listener_hops = 0;

  [[nodiscard]] bool meets() const { return span != 0; }
};

/// Which message times which. A message's parent is the last one that its sender heard before it, and while
/// all goes well the slot assignment alone fixes that. Following parents from any node ends in a cycle.
class forest {
public:
  /// The arguments must outlive the forest.
  forest(const topology& graph, std::span<const slot> tsn, slot frame);

  [[nodiscard]] message first_message(node_id sender) const { return {sender, tsn_[sender]}; }
  /// The last message in a slot before `before` that the node hears or sends.
  [[nodiscard]] message last_heard(node_id listener, slot before) const;
  [[nodiscard]] message parent(message child) const {
    return {nodes_[child.sender].parent, child.at - nodes_[child.sender].gap};
  }

  /// One for each link in each direction, in O(log nodes) apiece.
  [[nodiscard]] std::vector<fork> forks() const;

  /// The nodes whose lineages end in one cycle.
  struct group {
    std::vector<node_id> nodes;
    /// The frames that the cycle takes. It carries as many lineages, which never meet.
    std::int64_t frames;
  };
  [[nodiscard]] std::vector<group> groups() const;
  [[nodiscard]] std::size_t group_of(node_id node) const { return nodes_[nodes_[node].anchor].cycle; }

private:
  struct entry {
    node_id parent = 0;
    slot gap = 0;
    /// The first node of the cycle on the way back, and how far away that is.
    node_id anchor = 0;
    std::int64_t depth = -1;
    slot distance = 0;
    /// A skew-binary ancestor (Myers, "An applicative random-access stack").
    node_id jump = 0;
    /// On a cycle: which one, and the hops and slots since its first node.
    std::size_t cycle = 0;
    std::int64_t hops_along = 0;
    slot slots_along = 0;
  };
  struct cycle {
    std::int64_t hops;
    slot slots;
  };

  void attach(node_id start);
  [[nodiscard]] node_id common_ancestor(node_id a, node_id b) const;
  [[nodiscard]] fork fork_of(message sent, node_id listener, message heard) const;

  const topology& graph_;
  std::span<const slot> tsn_;
  slot frame_;
  /// Each node with its neighbours, in slot order, one node after the other.
  std::vector<node_id> audible_;
  std::vector<std::size_t> audible_start_;
  std::vector<entry> nodes_;
  std::vector<cycle> cycles_;
  std::vector<node_id> path_;
};

} // namespace tdmacheck::gmac::lineage
