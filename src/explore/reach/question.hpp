#pragma once

#include "explore/reduce/abstraction.hpp"
#include "explore/semantics/stepper.hpp"
#include "explore/store/state_codec.hpp"

namespace tdmacheck::explore {

/// Looks at a reachable zone, with the stepper in its discrete state and its moves listed. It ends the
/// search by returning constraints that some valuation of the zone meets.
using inspector = std::function<std::optional<conjunction>(stepper&, const zone::dbm&)>;

/// States that a search looks for.
struct sought {
  enum class interest : std::uint8_t {
    run,        ///< a run to one, if the options want any
    answer,     ///< whether there is one
    incidental, ///< the same, but the search does not go on for its sake
  };
  model::formula holds;
  interest wanted = interest::run;
};

/// It has either an inspector, which counts as goal 0, or goals. Only a search for goals knows all that
/// matters of a state, and may pass over some.
struct question {
  inspector inspect{};
  std::vector<sought> goals{};
  /// Every formula that `inspect` evaluates on clocks.
  std::vector<model::formula> observed{};
  precision needs = precision::simulation;
  /// `inspect` changes nothing, so threads may call it at once.
  bool is_pure = false;
  /// If it is set, a state's zones get no successors unless one of them passes it.
  std::function<bool(const zone::dbm&)> is_worth_expanding{};
  /// Something is known to be found, and its path is to have the fewest transitions.
  bool by_levels = false;
  /// The two functions read only the `observed` formulas, and clocks that the model does not touch.
  bool allows_symmetry = false;
  /// If it has any, the search keeps to these discrete states.
  std::set<state_key> route{};

  /// Nothing is asked of a state but the formulas of `all_observed`.
  [[nodiscard]] bool reads_only_observed() const { return !inspect; }
  [[nodiscard]] std::vector<model::formula> all_observed() const;

  [[nodiscard]] std::size_t goal_count() const;
  [[nodiscard]] sought::interest interest_in(std::size_t goal) const;
  /// Constraints that some valuation of `z` meets, and under which the goal holds in the stepper's state.
  std::optional<conjunction> look_for(std::size_t goal, stepper& steps, const zone::dbm& z) const;
};

} // namespace tdmacheck::explore
