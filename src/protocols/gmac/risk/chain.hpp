#pragma once

#include "network/reception_odds.hpp"
#include "protocols/gmac/messages/rules.hpp"
#include "support/budget.hpp"

namespace tdmacheck::gmac::risk {

/// The two-token game with chance in place of the adversary: a Markov chain whose transitions add to the fast
/// token's lead. Its states are the positions just after a token has moved or a frame has begun.
///
/// The drift that all pairs of clocks have in common is counted as if each state stood at the last used slot.
/// So it is added in one piece when a walk leaves a frame, and nowhere else until the tokens meet.
struct chain {
  using state_id = std::uint32_t;
  /// The tokens have met.
  static constexpr state_id fork = 0;
  /// Stands for all that was pruned, from where any lead is possible.
  static constexpr state_id pruned = 1;
  static constexpr state_id first_position = 2;

  struct transition {
    /// Never negative.
    wide gain;
    double probability;
    state_id to;
  };
  /// Where the walk for one message begins.
  struct opening {
    state_id to;
    /// Negative if the state stands before the last used slot.
    wide gain;
  };
  struct link {
    lineage::reception about;
    network::reception_odds odds;
    /// By which token is the fast one.
    std::array<opening, 2> openings;
  };

  /// Each direction of each link.
  std::vector<link> links;
  std::vector<transition> transitions;
  /// Of each state, and one past the last. A transition that stays in its frame goes to an earlier state.
  std::vector<std::size_t> first_transition;
  /// The least that a transition gains which leaves its frame.
  wide frame_gain = 0;
  /// An estimate of how many walks come to `pruned`, of one from every opening. No bound relies on it.
  double pruned_walks = 0;

  [[nodiscard]] state_id states() const { return static_cast<state_id>(first_transition.size() - 1); }
  [[nodiscard]] std::span<const transition> transitions_from(state_id state) const {
    return {transitions.data() + first_transition[state], transitions.data() + first_transition[state + 1]};
  }
};

/// Prunes about `negligible` walks, or more where the chain would grow too large.
chain chain_of(const configuration& config, double negligible, const budget& limits);

} // namespace tdmacheck::gmac::risk
