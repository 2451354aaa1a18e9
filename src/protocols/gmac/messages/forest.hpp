#pragma once

#include "protocols/gmac/messages/timetable.hpp"

namespace tdmacheck::gmac::lineage {

/// The nearest message from which two others descend.
struct fork {
  slot at;
  /// How often each lineage passes from one node to another on the way.
  std::array<std::int64_t, 2> hops;
};

/// Which message times which while none is missed. Each message then has one parent, and following parents
/// from any node ends in a cycle.
class forest {
public:
  explicit forest(const timetable& receptions);

  /// Nothing if the lineages never meet. It takes O(log nodes).
  [[nodiscard]] std::optional<fork> fork_of(message first, message second) const;

  /// The nodes whose lineages end in one cycle.
  struct group {
    std::vector<node_id> nodes;
    /// The frames that the cycle takes. It carries as many lineages, which never meet.
    std::int64_t frames;
  };
  [[nodiscard]] std::vector<group> groups() const;
  [[nodiscard]] std::size_t group_of(node_id node) const { return nodes_[nodes_[node].anchor].cycle; }

private:
  struct length {
    std::int64_t hops = 0;
    slot slots = 0;
  };
  enum class progress : std::uint8_t { unseen, on_path, attached };
  struct entry {
    node_id parent = 0;
    /// The slots back to the parent's message.
    slot gap = 0;
    progress state = progress::unseen;
    /// The first node of the cycle on the way back, and how far away that is.
    node_id anchor = 0;
    length depth{};
    /// A skew-binary ancestor (Myers, "An applicative random-access stack").
    node_id jump = 0;
    /// On a cycle: which one, and how far from its first node.
    std::size_t cycle = 0;
    length along{};
  };

  void attach(node_id start, std::vector<node_id>& path);
  void close_cycle(node_id first, std::vector<node_id>& path);
  void hang_below_parent(entry& child);
  [[nodiscard]] node_id common_ancestor(node_id a, node_id b) const;

  slot frame_;
  std::vector<entry> nodes_;
  std::vector<length> cycles_;
};

} // namespace tdmacheck::gmac::lineage
