#pragma once

#include "explore/semantics/schedule.hpp"
#include "explore/store/state_store.hpp"
#include "explore/symmetry/exchange.hpp"
#include "support/numbers.hpp"

namespace tdmacheck::explore {

/// Where the successors of each expanded zone went, to find a path afterwards.
///
/// A merged zone has no single parent. So the path is built backwards, carrying the exact set of valuations
/// from which the rest of it is possible, and taking at each state the earliest parent that meets that set.
/// One exists because a valuation that extrapolation adds can do nothing that a real one cannot.
class history {
public:
  history(const zone::space& zones, const budget& limits);

  /// Begins a batch: these zones of `state` are expanded together.
  void expanding(state_id state, std::span<const zone_id> zones);
  /// A move of the current batch gave `target` a new zone. Before the first batch, `target` is initial.
  /// `chosen` took the move's own target to `target`, its representative.
  void arrived(state_id target, std::uint32_t move, const symmetry::permutation& chosen);
  /// The number that stands for a leap where a move is asked for.
  std::uint32_t number_of(std::span<const tick_series> leap);

  /// A path from an initial state that ends with `ending` in `state`. It leaves the stepper in that initial
  /// state.
  std::vector<leg> path_to(state_id state, leg ending, stepper& steps, const state_codec& codec,
                           const state_store& store) const;

  /// For a search among representatives, whose legs do not join up: the discrete states of a real run to a
  /// state that is symmetric to `state`.
  std::set<state_key> route_to(state_id state, const leg& ending, stepper& steps, const state_codec& codec,
                               const state_store& store) const;

private:
  struct arrival {
    /// Where the batch begins in batches_; `none` for an initial state.
    std::uint32_t batch;
    std::uint32_t move;
    /// The arrival at the same state before this one, or `none`.
    std::uint32_t earlier;
    /// One of permutations_.
    const symmetry::permutation* chosen;
  };

  /// The far end of a path that is being built backwards.
  struct path_head {
    state_id state;
    /// The valuations on entering `state` from which the rest of the path is possible.
    zone::dbm wanted;
    /// The arrival that was chosen last. Only what arrived before it can have led to it.
    std::uint32_t horizon;
    /// How many the rest of the path leaps over.
    wide ticks = 0;
  };

  [[nodiscard]] path_head head_at(state_id state, const leg& ending) const;

  /// The arrivals that may have led to `head`, earliest first.
  [[nodiscard]] std::vector<std::uint32_t> arrivals_at(const path_head& head) const;
  [[nodiscard]] std::vector<zone::dbm> zones_of(std::uint32_t batch, const state_store& store) const;
  /// The leg that a move or leap makes from the stepper's state.
  leg leg_from(stepper& steps, std::span<const zone::dbm> zones, std::uint32_t move) const;
  /// Moves `head` to its earliest parent, and gives the leg between them. Nothing if it is initial.
  std::optional<leg> step_back(path_head& head, stepper& steps, const state_codec& codec,
                               const state_store& store) const;

  zone::space space_;
  const budget& limits_;

  /// Each batch is its state, its zones, and `none`.
  arena batches_;
  std::uint32_t current_batch_ = arena::none;
  arena arrivals_;
  arena last_arrival_;
  std::set<symmetry::permutation> permutations_;
  std::vector<std::vector<tick_series>> leaps_;
};

} // namespace tdmacheck::explore
