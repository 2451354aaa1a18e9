#pragma once

#include "protocols/gmac/messages/walk.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac::lineage {

/// Two lineages, of which one fails a link if it ends no later than the other.
struct race {
  static constexpr slot start_of_time = -1;

  /// One node counting ticks from a message.
  struct leg {
    node_id node;
    bool fast;
    /// The message is the node's own, or the start of time, so the node has just ticked.
    bool own;
    ticks count;
    /// The message's slot, or `start_of_time`.
    slot from;
  };

  /// Where both begin, at time 0. Without one they begin at the start of the run.
  std::optional<message> origin;
  /// In order of their slots, which is the order of each lineage and of each node's legs.
  std::vector<leg> legs;
  slip kind;
  node_id listener;
  mishaps faults{};
};

/// A leg's ticks on either side of its message, and its last.
struct leg_times {
  wide heard;
  wide before;
  wide after;
  wide end = 0;
};

/// Times for the first legs of a race, which the clocks can keep, and in which a link fails.
using finish = std::vector<leg_times>;

/// The race in which a walk ends in a slip. For a tail that is heard, the walk is `from_message`.
race race_for(walk path, slip kind, const timing& time);
/// The walk in which the listener hears the message itself, so that the tokens meet at once.
walk from_message(const reception& about);

/// Runs each leg as fast or as slowly as the node's earlier legs allow. Quick, but it can miss a finish.
std::optional<finish> pin(const race& r, const timing& time);

struct unrolled {
  bool decided;
  std::optional<finish> found;
};

/// Decides a race stage by stage, in time linear in its length. It leaves one undecided that has a perfect
/// clock or a long stage.
unrolled unroll_in_stages(const race& r, const timing& time);

/// Asks Z3 whether a race has a finish.
unrolled unroll(const race& r, const timing& time, const budget& limits);

} // namespace tdmacheck::gmac::lineage
