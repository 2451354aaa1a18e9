#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac::lineage {

/// Slots run on across frames, in both directions.
struct message {
  node_id sender;
  slot at;
  friend auto operator<=>(message, message) = default;
};

using reception_id = std::uint32_t;

/// A message that one node may hear in every frame.
struct reception {
  node_id sender;
  node_id listener;
  /// Within the frame.
  slot at;
  /// The listener's reception before this one, going round the frame.
  reception_id previous = 0;
  bool is_weak = false;

  /// A node that hears nobody has its own message as its one reception, so that every node has one.
  [[nodiscard]] bool is_own() const { return sender == listener; }
};

/// What each node may hear, in the order of the slots.
struct reception_table {
  /// `slots` must outlive it.
  reception_table(const topology& graph, std::span<const slot> slots);

  /// Puts the listener's part right after its slot, or that of a node that it hears, has changed.
  void update(node_id listener);

  std::span<const slot> tsn;
  std::vector<reception> receptions;
  /// By node.
  std::vector<reception_id> before_sending;
  /// By node, and one past the last.
  std::vector<reception_id> first_of{0};
};

/// A table of receptions, repeated in frames of some length.
class timetable {
public:
  /// The table must outlive it. Lineages pass over the messages of the node `silent`, which stay listed.
  timetable(const reception_table& table, slot frame, std::optional<node_id> silent = {})
      : tsn_(table.tsn), frame_(frame), receptions_(table.receptions), before_sending_(table.before_sending),
        silent_(silent) {}
  explicit timetable(const configuration& config, std::optional<node_id> silent = {})
      : timetable(config.net->receptions(), config.time.frame, silent) {}

  [[nodiscard]] node_id nodes() const { return static_cast<node_id>(tsn_.size()); }
  [[nodiscard]] slot frame() const { return frame_; }
  /// Receptions are numbered by listener, and then by slot.
  [[nodiscard]] reception_id size() const { return static_cast<reception_id>(receptions_.size()); }
  [[nodiscard]] const reception& operator[](reception_id id) const { return receptions_[id]; }

  [[nodiscard]] message first_message(node_id sender) const { return {sender, tsn_[sender]}; }
  /// The node's last reception before it sends.
  [[nodiscard]] reception_id before_sending(node_id node) const { return before_sending_[node]; }
  /// From one slot of the frame back to the last time that it was another: 1 to a whole frame.
  [[nodiscard]] slot slots_back(slot from, slot to) const {
    return from > to ? from - to : from - to + frame_;
  }
  /// The last message that the sender heard before this one, if it missed none.
  [[nodiscard]] message parent(message child) const {
    const message heard = last_sent(before_sending_[child.sender]);
    return {heard.sender, child.at - slots_back(tsn_[child.sender], heard.at)};
  }
  /// The later of a reception and its listener's own message, up to and including the slot `now` of frame 0.
  [[nodiscard]] message heard_or_sent(reception_id last, slot now) const;
  /// The last message that the listener hears or sends before this reception of frame 0.
  [[nodiscard]] message last_before(const reception& next) const {
    return heard_or_sent(next.previous, next.at - 1);
  }

private:
  /// The message of this reception in frame 0 or, if that is silent, the one that its listener has in its
  /// place.
  [[nodiscard]] message last_sent(reception_id id) const {
    const reception* heard = &receptions_[id];
    if (heard->sender == silent_)
      heard = &receptions_[heard->previous];
    if (heard->sender == silent_)
      return first_message(heard->listener);
    return {heard->sender, heard->at};
  }

  std::span<const slot> tsn_;
  slot frame_;
  std::span<const reception> receptions_;
  std::span<const reception_id> before_sending_;
  std::optional<node_id> silent_;
};

} // namespace tdmacheck::gmac::lineage
