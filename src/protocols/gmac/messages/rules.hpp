#pragma once

#include "protocols/gmac/messages/timetable.hpp"

/// The rules of the two-token game, which docs/method.md explains. One token starts on a message's sender and
/// one on a listener, and both walk back in time along the messages that last set their nodes' clocks.
namespace tdmacheck::gmac::lineage {

/// An index into the arrays below.
using token = std::size_t;
inline constexpr token of_sender = 0;
inline constexpr token of_listener = 1;
inline constexpr std::array both_tokens{of_sender, of_listener};
constexpr token other(token one) { return 1 - one; }

/// The tokens stand on different nodes, in a slot in which at least one has a reception.
struct position {
  /// The next reception of each, going back. It also tells the node.
  std::array<reception_id, 2> awaits;
  /// A token whose reception is in this slot.
  std::uint8_t leader = 0;
  /// The failed node has not come alive yet.
  bool is_down = false;
  /// Both stand on perfect clocks, and have passed the start of a frame with nothing happening.
  bool has_idled = false;
  std::uint16_t losses_left = 0;

  /// Equal for two positions exactly if they differ at most in which token is which.
  [[nodiscard]] std::uint64_t key() const;
};

struct move {
  enum class action : std::uint8_t {
    waits,      ///< it has no reception in this slot
    hears,      ///< and so goes to the sender
    misses,     ///< the message is lost
    is_not_sent ///< the sender has failed
  };
  enum class result : std::uint8_t {
    goes_on,
    meets,         ///< this slot's message is the fork
    reaches_start, ///< two perfect clocks have heard nothing since the run began
  };

  std::array<action, 2> does{};
  result ends = result::goes_on;
  /// Unless they meet: the next position, and how many slots back it is.
  position next{};
  slot slots = 0;
  /// What it adds to the lead of each token, if that is the fast one.
  std::array<wide, 2> gain{};
};

class rules {
public:
  /// The arguments must outlive it.
  rules(const timetable& receptions, const timing& time) : receptions_(receptions), time_(time) {}

  /// The node that is down in a position.
  std::optional<node_id> failed;

  /// From just before the message of a reception to the first position.
  [[nodiscard]] move opening(reception_id about, std::int64_t losses) const;
  /// Appends every move that the adversary has.
  void add_moves(const position& from, std::vector<move>& out) const;

  [[nodiscard]] slot slot_of(const position& now) const { return receptions_[now.awaits[now.leader]].at; }
  [[nodiscard]] node_id node_of(const position& now, token which) const {
    return receptions_[now.awaits[which]].listener;
  }

private:
  void add_choices(const position& from, bool failed_node_is_silent, std::vector<move>& out) const;
  void add_move(const position& from, std::array<move::action, 2> does, bool comes_alive,
                std::vector<move>& out) const;
  void walk_back(move& step, slot from) const;

  const timetable& receptions_;
  const timing& time_;
};

} // namespace tdmacheck::gmac::lineage
