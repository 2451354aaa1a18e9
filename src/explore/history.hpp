#pragma once

#include "explore/schedule.hpp"
#include "explore/state_store.hpp"

namespace tdmacheck::explore {

/// Which zones a search expanded and where their successors went, to find a path afterwards.
///
/// A merged zone has no single parent. So the path is built backwards, carrying the exact set of valuations
/// from which the rest of it is possible, and taking at each state the earliest parent that meets that set.
/// One exists because a valuation that extrapolation adds can do nothing that a real one cannot.
class history {
public:
  history(const zone::space& zones, const budget& limits);

  /// Returns the expansion's number.
  std::uint32_t expanded(state_id state, const zone::dbm& z);
  void arrived(state_id target, std::uint32_t parent, std::uint32_t move);
  void started(state_id initial) { arrived(initial, arena::none, 0); }

  /// A path from an initial state that ends with `ending`, in the zone of the given expansion. It leaves the
  /// stepper in that initial state.
  std::vector<leg> path_to(std::uint32_t expansion, leg ending, stepper& steps, const state_codec& codec,
                           const state_store& store) const;

private:
  struct arrival {
    std::uint32_t parent;
    std::uint32_t move;
    std::uint32_t earlier;
  };

  zone::space space_;
  const budget& limits_;
  arena expansions_;
  arena arrivals_;
  arena last_arrival_;
};

} // namespace tdmacheck::explore
