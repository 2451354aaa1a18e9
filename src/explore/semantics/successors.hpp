#pragma once

#include "explore/semantics/destination.hpp"

#include <utility>

namespace tdmacheck::explore {

/// A move that has been fired. It is valid only during the visit.
struct transition {
  /// Its place among the moves that the stepper listed.
  std::uint32_t number;
  std::span<const model::participant> participants;
  std::span<const zone::constraint> guard;
  std::span<const model::clock_reset> resets;
  /// The parts of the source's zones in which the guard holds. The visitor may use them up.
  std::span<zone::dbm> zones;
};

/// The one way in which a search gets from a symbolic state to the next. It has two steps, because the
/// discrete one is shared by all zones of a state, and some searches need no more than that one:
///
///   for_each_transition         guard, then updates and new locations
///   describe_target, arrive     resets, delay within the invariant, extrapolation
///
/// A search learns the target only from the stepper's state and the zones that it is given.
class successors {
public:
  /// `heartbeat` is called after about equal amounts of work, and may throw to end the search.
  successors(stepper& steps, const abstraction& abstract, std::function<void()> heartbeat = {})
      : steps_(steps), target_(abstract), heartbeat_(std::move(heartbeat)) {}

  /// Calls `visit` with each listed move that one of `zones` allows, the stepper being in its target.
  template <class Visitor>
  void for_each_transition(std::span<const zone::dbm> zones, const Visitor& visit) {
    if (allowed_.size() < zones.size())
      allowed_.resize(zones.size(), zones.front());
    const std::span<const stepper::move> moves = steps_.moves();
    for (std::uint32_t number = 0; number < moves.size(); ++number) {
      const stepper::move& m = moves[number];
      const std::span<zone::dbm> allowed = cut_to(steps_.guard(m), zones);
      if (allowed.empty())
        continue;
      under_way_ = m;
      steps_.fire(m);
      visit(fired(number, allowed));
      steps_.state().undo();
      under_way_.reset();
    }
  }

  /// The same for every listed move, whatever the clocks are, and with no zones. It passes over moves whose
  /// update faults, so it is only for networks in which no run does.
  template <class Visitor>
  void for_each_untimed_transition(const Visitor& visit) {
    for (std::uint32_t number = 0; number < steps_.moves().size(); ++number) {
      if (steps_.try_fire(steps_.moves()[number]))
        visit(fired(number, {}));
      steps_.state().undo();
    }
  }

  /// After a fault has ended for_each_transition, the move that led to it.
  std::optional<stepper::move> take_culprit() { return std::exchange(under_way_, std::nullopt); }

  /// Makes the stepper's state the target, with `confined` added to its invariant. False if it cannot be
  /// entered.
  bool describe_target(std::span<const zone::constraint> confined = {}) {
    return target_.describe(steps_, confined);
  }
  [[nodiscard]] const destination& target() const { return target_; }

  /// Takes `z` into the target, using it up, and gives `keep` each zone that results.
  template <class Sink>
  void arrive(zone::dbm& z, std::span<const model::clock_reset> resets, const Sink& keep) {
    if (target_.enter(z, resets))
      target_.abstract(z, keep);
    count_work(z);
  }

  /// Calls `keep` with the zones of each initial state, the stepper being in that state.
  void for_each_initial(const zone::space& zones, const std::function<void(const zone::dbm&)>& keep);

private:
  std::span<zone::dbm> cut_to(std::span<const zone::constraint> guard, std::span<const zone::dbm> zones) {
    std::size_t kept = 0;
    for (const zone::dbm& z : zones) {
      count_work(z);
      allowed_[kept] = z;
      if (allowed_[kept].constrain(guard))
        ++kept;
    }
    return {allowed_.data(), kept};
  }

  transition fired(std::uint32_t number, std::span<zone::dbm> zones) {
    const stepper::move& m = steps_.moves()[number];
    return {.number = number,
            .participants = steps_.participants(m),
            .guard = steps_.guard(m),
            .resets = steps_.state().resets(),
            .zones = zones};
  }

  /// An operation on a zone costs up to the cube of its dimension, so large models beat more often.
  void count_work(const zone::dbm& z) {
    constexpr std::uint64_t overhead = 256;
    constexpr std::uint64_t work_per_heartbeat = 1'000'000;
    const std::uint64_t dimension = z.dimension();
    work_ += overhead + dimension * dimension * dimension;
    if (work_ >= work_per_heartbeat)
      beat();
  }
  void beat();

  stepper& steps_;
  destination target_;
  std::function<void()> heartbeat_;
  std::uint64_t work_ = 0;
  /// Kept between calls, so that a successor allocates nothing.
  std::vector<zone::dbm> allowed_;
  std::optional<stepper::move> under_way_;
};

} // namespace tdmacheck::explore
