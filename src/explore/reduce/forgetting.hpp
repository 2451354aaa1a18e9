#pragma once

#include "explore/store/state_codec.hpp"
#include "model/network.hpp"

namespace tdmacheck::explore {

/// Makes one state of those that differ only in dead variables, by clearing their bits in its key (Bozga,
/// Fernandez and Ghirvu, "State space reduction based on live variables analysis").
class forgetting {
public:
  /// Forgets nothing.
  forgetting() = default;
  /// Nothing but `observed` may be asked of the states.
  forgetting(const model::network& net, std::span<const model::formula> observed, const state_codec& codec);

  /// `key` is that of `state`, and `scratch` is any buffer.
  void apply(state_key& key, const model::machine& state, state_key& scratch) const {
    if (always_.empty())
      return;
    scratch = always_;
    for (const process_masks& p : processes_)
      for (const state_codec::bits& live : p.by_location[static_cast<std::size_t>(state.memory[p.at])])
        scratch[live.word] |= live.mask;
    for (std::size_t word = 0; word < key.size(); ++word)
      key[word] &= scratch[word];
  }

private:
  struct process_masks {
    model::cell_id at;
    std::vector<std::vector<state_codec::bits>> by_location;
  };

  /// The bits that are always kept. Empty if all are.
  state_key always_;
  /// Only those that keep any more.
  std::vector<process_masks> processes_;
};

} // namespace tdmacheck::explore
