#pragma once

#include "explore/leap/affine_machine.hpp"
#include "explore/leap/tickers.hpp"

namespace tdmacheck::explore {

/// Takes a ticker's ticks on integers alone, for as long as they are quiet: there is no choice in them, they
/// reset the ticker's clock and no other, and no process gains or loses an invariant or an edge that it could
/// take of its own accord.
class quiet_tick {
public:
  quiet_tick(const edge_index& index, const ticker& source, affine_machine& state)
      : index_(index), source_(source), state_(state) {}

  /// Evaluates what a search evaluates whether or not the tick is due: the integer tests of its edges.
  void list();
  /// Takes the tick that was listed. If that is not quiet, it returns false and leaves any state.
  bool fire();

private:
  using edge_entry = edge_index::edge_entry;

  bool add_receivers();
  [[nodiscard]] bool is_passive(model::process_id process, model::location_id location) const;

  const edge_index& index_;
  const ticker& source_;
  affine_machine& state_;
  /// The enabled edges of the ticker, and then its receivers.
  std::vector<const edge_entry*> taken_;
};

} // namespace tdmacheck::explore
