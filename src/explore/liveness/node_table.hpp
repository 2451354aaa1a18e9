#pragma once

#include "explore/store/state_store.hpp"

#include <string_view>
#include <unordered_map>

namespace tdmacheck::explore {

using node_id = std::uint32_t;

/// Numbers the nodes of a zone graph, each a discrete state with a zone. Unlike the store of a search for
/// states, it keeps a node that a later one includes, since arcs and paths still lead through it.
class node_table {
public:
  static constexpr node_id none = arena::none;

  /// The node that stands for a zone.
  struct match {
    node_id node;
    /// It has that very zone, and does not merely cover it.
    bool is_exact = true;
    /// If the node is new, the oldest of those that it includes.
    node_id replaced = none;
  };

  node_table(std::size_t key_words, const zone::space& zones, const budget& limits);

  [[nodiscard]] node_id size() const { return size_; }

  /// The node with this zone. Nothing if the state is out of bounds, or an abandoned node includes the zone.
  std::optional<match> add(const state_key& key, const zone::dbm& z);
  /// A node that includes the zone or, given `bounds`, simulates it. A table is filled by this or by `add`.
  match cover(const state_key& key, const zone::dbm& z, const zone::lu_bounds* bounds);
  /// The later node that includes this one, or none.
  [[nodiscard]] node_id replacement_of(node_id node) const { return head_of(node).replacement; }

  [[nodiscard]] const std::uint64_t* key_of(node_id node) const {
    return states_.key_of(head_of(node).state);
  }
  [[nodiscard]] std::byte* matrix(node_id node) const { return records_.at(node, sizeof(head)); }

  /// Puts all discrete states out of bounds but those of some nodes of another table. Call it first.
  void confine_to(const node_table& other, std::span<const node_id> nodes);
  /// Remembers that no wanted run starts in the node.
  void abandon(node_id node);
  /// It, or one that includes it.
  bool is_abandoned(node_id node);
  /// Forgets all nodes, but not which zones are abandoned.
  void clear();

private:
  /// A node's record is this, and then its packed zone.
  struct head {
    /// Of the state's nodes that no other includes.
    node_id next = none;
    node_id replacement = none;
    std::uint32_t padding = 0;
    state_id state;
  };

  [[nodiscard]] head& head_of(node_id node) const { return *records_.at<head>(node); }
  /// Fills the record after the last node's, where a zone can be compared, and then kept without a copy.
  void write_spare(state_id state, const zone::dbm& z);
  std::optional<node_id> find_simulating(node_id first, const zone::dbm& z, const zone::lu_bounds& bounds);

  std::size_t key_words_;
  zone::space space_;
  /// Numbers the discrete states. Its zones are those of the abandoned nodes.
  state_store states_;
  state_store::cursor cursor_;
  /// States are numbered in order, and those from this one on are out of bounds.
  state_id first_excluded_ = none;
  arena records_;
  node_id size_ = 0;
  /// For `add`, by the bytes of a record from its state on.
  std::unordered_map<std::string_view, node_id> by_content_;
  /// For `cover`, by state.
  std::vector<node_id> first_maximal_;
  std::vector<std::byte> demands_;
  zone::dbm unpacked_;
};

} // namespace tdmacheck::explore
