#pragma once

#include "protocols/gmac/messages/bounds.hpp"

namespace tdmacheck::gmac::lineage {

struct missed_message {
  message sent;
  node_id listener;
  friend auto operator<=>(missed_message, missed_message) = default;
};

/// The faults of one run.
struct mishaps {
  std::vector<missed_message> misses{};
  /// The first message that the failed node no longer sends.
  std::optional<message> first_unsent{};
};

mishaps shifted(mishaps faults, slot by);

/// One play of the two-token game.
struct walk {
  message sent;
  node_id listener;
  /// The messages that each token went through, the latest first.
  std::array<std::vector<message>, 2> heard{};
  /// Where the tokens met. Without one they go back to the start of the run, which is slot 0.
  std::optional<message> origin{};
  mishaps faults{};
};

/// The walks in which a token gains a given lead, one after the other and the worst first. With a failed
/// node, only those in which its failure matters.
class walks_with_lead {
public:
  /// The game must keep its failed node while this is in use.
  walks_with_lead(game& played, reception_id about, std::int64_t losses, token fast, wide least_lead);

  std::optional<walk> next();
  /// The latest walk, with `frames` more wherever its tokens can idle for any number of frames. Nothing if
  /// there is no such place.
  [[nodiscard]] std::optional<walk> with_idling(std::int64_t frames) const;

private:
  struct choice {
    move step;
    /// How many moves come before it, what they gained, and whether the failed node was silent in one.
    std::size_t depth;
    wide gained;
    bool failure_matters;
  };

  void offer_moves_after(const choice& taken);

  game& game_;
  reception_id about_;
  token fast_;
  wide least_lead_;
  std::vector<choice> untried_;
  std::vector<move> path_;
  std::vector<move> moves_;
};

/// For an unbounded outlook: a walk from the message in frame `frames` to the start of the run, in which the
/// tokens never meet.
walk walk_apart(game& played, reception_id about, std::int64_t losses, std::int64_t frames);

} // namespace tdmacheck::gmac::lineage
