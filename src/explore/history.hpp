#pragma once

#include "explore/schedule.hpp"
#include "explore/state_store.hpp"

namespace tdmacheck::explore {

/// Where the successors of each expanded zone went, to find a path afterwards.
///
/// A merged zone has no single parent. So the path is built backwards, carrying the exact set of valuations
/// from which the rest of it is possible, and taking at each state the earliest parent that meets that set.
/// One exists because a valuation that extrapolation adds can do nothing that a real one cannot.
class history {
public:
  history(const zone::space& zones, const budget& limits);

  /// A zone that was expanded, and one of its state's moves.
  struct origin {
    state_id state = arena::none;
    zone_id zone = 0;
    std::uint32_t move = 0;
  };

  /// `from` is as constructed for an initial state.
  void arrived(state_id target, origin from);

  /// A path from an initial state that ends with `ending` in `state`. It leaves the stepper in that initial
  /// state.
  std::vector<leg> path_to(state_id state, leg ending, stepper& steps, const state_codec& codec,
                           const state_store& store) const;

private:
  struct arrival {
    origin from;
    std::uint32_t earlier;
  };

  zone::space space_;
  const budget& limits_;

  arena arrivals_;
  arena last_arrival_;
};

} // namespace tdmacheck::explore
