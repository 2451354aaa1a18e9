#include "protocols/gmac/slots/quality.hpp"

#include "protocols/gmac/messages/bounds.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac::lineage {
namespace {

/// The logarithm of a sum of exponentials: a little more than the largest value, by how many are near it.
class soft_maximum {
public:
  void add(double value) {
    constexpr double too_far_to_count = 8;
    if (value > largest_) {
      crowd_ = crowd_ * std::exp(largest_ - value) + 1;
      largest_ = value;
    } else if (largest_ - value < too_far_to_count) {
      crowd_ += std::exp(value - largest_);
    }
  }
  [[nodiscard]] double largest() const { return largest_; }
  [[nodiscard]] double value() const { return largest_ + std::log(crowd_); }

private:
  double largest_ = 0;
  double crowd_ = 1;
};

double in_periods(wide length, duration period) {
  return static_cast<double>(length) / static_cast<double>(period);
}

/// The least whole number above `value`, kept far from overflowing.
ticks ticks_above(double value) {
  constexpr double beyond_any_slot = 1e15;
  return static_cast<ticks>(std::min(value, beyond_any_slot)) + 1;
}

/// The quality of the cases seen so far. No further case improves it.
class tally {
public:
  explicit tally(const slot_problem& problem) : time_(problem.time), losses_(problem.faults.losses) {}

  void add(const link_bounds& link) {
    if (!link.before_message.is_bounded) {
      if (link.failed)
        splits_ = std::max(splits_, splitting::after_a_failure);
      else
        splits_ = splitting::without_a_failure;
      ++split_cases_;
      return;
    }
    const periods listener = time_.of(link.about.listener);
    late_.add(in_periods(link.before_message.lead[fast_token(slip::late)], listener.max));
    early_ = std::max(early_, in_periods(link.before_message.lead[fast_token(slip::early)], listener.min));
    const std::optional<wide> lead = link.lead_for(slip::lost_tail);
    if (lead && losses_before(slip::lost_tail, link.about, losses_))
      add_lost_tail(link.about, *lead);
  }

  [[nodiscard]] slot_quality quality() const {
    constexpr double cost_of_a_split_case = 0.25;
    // More than a tick of guard, since no guard makes up for it.
    constexpr double cost_of_a_tick_of_tail = 2;
    slot_quality result{.splits = splits_,
                        .guard = std::max(ticks_above(late_.largest()), guard_for_tail_),
                        .cost = late_.value() + static_cast<double>(split_cases_) * cost_of_a_split_case};
    if (overrun_) {
      result.tail_short = ticks_above(overrun_->largest());
      result.cost += overrun_->value() * cost_of_a_tick_of_tail;
    }
    const ticks after_guard = std::max(ticks_above(early_) + 1, time_.tail + shortest_message);
    result.slot_short = std::max<ticks>(result.guard + after_guard - time_.k0, 0);
    if (result.slot_short > 0)
      result.cost += early_ / 2;
    return result;
  }

  [[nodiscard]] bool is_above(ceiling most) const {
    if (splits_ != most.splits)
      return splits_ > most.splits;
    return quality().cost > most.cost;
  }

private:
  /// A longer guard shortens the message, and with it the drift, so it helps the tail a little.
  void add_lost_tail(const reception& about, wide lead) {
    const wide failing_without_guard = least_failing_lead(slip::lost_tail, about, time_, 0);
    if (lead < failing_without_guard)
      return;
    const ticks widest = time_.k0 - time_.tail - shortest_message;
    const wide failing = least_failing_lead(slip::lost_tail, about, time_, widest);
    if (lead < failing) {
      const wide gain_a_tick = (failing - failing_without_guard) / widest;
      assert(gain_a_tick > 0);
      guard_for_tail_ =
          std::max(guard_for_tail_, static_cast<ticks>((lead - failing_without_guard) / gain_a_tick) + 1);
      return;
    }
    if (!overrun_)
      overrun_.emplace();
    overrun_->add(in_periods(lead - failing, time_.of(about.sender).max));
  }

  const timing& time_;
  /// The problem's, since a loss that only stands in for a failure needs no tail.
  std::int64_t losses_;
  splitting splits_ = splitting::never;
  std::int64_t split_cases_ = 0;
  soft_maximum late_;
  double early_ = 0;
  ticks guard_for_tail_ = 0;
  /// By how many ticks a message outlasts the slot of a listener that misses it, if one does at every guard.
  std::optional<soft_maximum> overrun_;
};

} // namespace

judgement quality_with_faults(const slot_problem& problem, fault_limits faults, std::span<const slot> tsn,
                              ceiling most, const budget& limits) {
  const reception_table table(problem.graph, tsn);
  game played(problem.graph, table, problem.time, limits);
  tally seen(problem);
  std::int64_t cases = 0;
  for_each_bound(played, faults, [&](const link_bounds& link) {
    ++cases;
    seen.add(link);
    return !seen.is_above(most);
  });
  // Setting up takes about half as long for a reception as solving does for a position.
  const std::int64_t setting_up = problem.graph.size() + played.receptions().size() / 2;
  judgement found{.quality = std::nullopt,
                  .work = setting_up + cases + static_cast<std::int64_t>(played.positions())};
  if (!seen.is_above(most))
    found.quality = seen.quality();
  return found;
}

} // namespace tdmacheck::gmac::lineage
