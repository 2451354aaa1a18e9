#pragma once

#include "protocols/gmac/messages/race.hpp"
#include "protocols/gmac/messages/survey.hpp"

namespace tdmacheck::gmac::lineage {

/// Looks for clocks that make a doubt of the bounds come true. Each method offers the finishes that it finds
/// to `accept`, and stops at the first that is accepted.
class pursuit {
public:
  using acceptor = std::function<bool(const race&, const finish&)>;

  enum class outcome : std::uint8_t {
    accepted,
    impossible,
    solver_gave_up,
    too_many_walks,
    no_run, ///< it is not ruled out, but no finish was accepted
  };

  /// The arguments must outlive it.
  pursuit(const configuration& config, const budget& limits) : config_(config), game_(config, limits) {}

  [[nodiscard]] const timetable& receptions() const { return game_.receptions(); }

  /// Pins the worst walk. Quick, and it can miss a finish.
  bool pin_worst(const doubt& open, const acceptor& accept);
  /// Pins and then unrolls each walk that fails the bound.
  outcome settle(const doubt& open, const acceptor& accept);
  /// Pins ever longer walks of lineages that need never meet, until one is accepted or a limit is reached.
  void drift_apart(const doubt& split, const acceptor& accept);

private:
  walks_with_lead failing_walks(const doubt& open);
  outcome unroll_and_offer(const race& r, const acceptor& accept);
  outcome settle_with_idling(const walks_with_lead& walks, const race& shortest, const acceptor& accept);

  const configuration& config_;
  game game_;
};

} // namespace tdmacheck::gmac::lineage
