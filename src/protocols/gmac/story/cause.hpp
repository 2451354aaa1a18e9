#pragma once

#include "protocols/gmac/messages/bounds.hpp"
#include "protocols/gmac/runs/replay.hpp"

namespace tdmacheck::gmac {

/// Why the two nodes of a violation are in different slots. Lengths are in nominal ticks.
struct cause {
  lineage::slip kind;
  /// When the message of the violation began.
  duration sent;
  /// The two nodes, by where their clocks stand.
  node_id ahead;
  node_id behind;
  double gap;
  /// The part of the gap that the crystals' rates make. The rest comes from following each message only at
  /// the next tick.
  double drift;
  /// The sender of the last message from which both clocks descend. Nothing if there is none `since`.
  std::optional<node_id> fork{};
  /// The time of the fork, or else how far back it was looked for.
  duration since = 0;
  /// Counted from the fork, or else from the start: how often the time of each was passed on to another node,
  /// and how many messages were missed by the nodes that carried it.
  std::int64_t hops_ahead = 0;
  std::int64_t hops_behind = 0;
  std::int64_t misses = 0;
};

/// Follows where each clock of a run has its time from. A clock takes over the lead of a message's sender, so
/// sums since the start are passed on with the message, and what two clocks share cancels in their
/// difference.
class cause_finder {
public:
  /// `config` must outlive it.
  explicit cause_finder(const configuration& config) : config_(config), nodes_(config.graph().size()) {}

  /// As a step_observer.
  void note(const trace::step& taken, std::span<const node_state> after);
  /// Once it has seen every step of a violation.
  [[nodiscard]] cause cause_of(violation found) const;

private:
  /// Messages are numbered from 1 in the order of the run, and 0 stands for its start.
  using message_id = std::uint64_t;

  /// A clock at one of its ticks.
  struct reading {
    /// Slot * k0 + clk, with the slots counted on across frames.
    ticks position = 0;
    duration time = 0;
    /// The last message that it followed or sent.
    message_id follows = 0;
    /// In halves of the unit of time, which keeps it whole.
    wide drift = 0;
    std::int64_t hops = 0;
    std::int64_t misses = 0;
  };
  struct sent_message {
    node_id sender;
    /// Its clock just before.
    reading clock;
  };
  struct node {
    reading now{};
    /// The clock of a message that it follows at its next tick.
    std::optional<reading> pending{};
    reading before_following{};
    reading at_sending{};
    message_id last_missed = 0;
  };

  void note_message(const trace::step& taken, std::span<const node_state> after);
  void note_ticks(const trace::step& taken, const node_state& after);
  [[nodiscard]] const sent_message& message(message_id id) const;
  [[nodiscard]] std::optional<message_id> fork_of(message_id first, message_id second) const;
  /// The neighbour's clock, untouched by the message of the violation.
  [[nodiscard]] const reading& when_it_began(violation found) const;
  [[nodiscard]] lineage::slip slip_of(violation found) const;

  const configuration& config_;
  std::vector<node> nodes_;
  /// The latest only, so that memory does not grow with the run.
  std::deque<sent_message> messages_;
  message_id forgotten_ = 0;
};

} // namespace tdmacheck::gmac
