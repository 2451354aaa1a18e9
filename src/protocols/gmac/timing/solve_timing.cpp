#include "protocols/gmac/timing/solve_timing.hpp"

#include "protocols/gmac/messages/engine.hpp"
#include "protocols/gmac/risk/silence.hpp"

#include <cassert>

namespace tdmacheck::gmac {
namespace {

using lineage::slip;

configuration with_guard(configuration config, ticks guard, ticks airtime) {
  config.time.guard = guard;
  config.time.tail = config.time.k0 - guard - airtime;
  return config;
}

struct needs {
  ticks guard = 1;
  /// The slot that would hold that guard, the airtime and the tail, if the leads stayed as they are.
  ticks k0 = 0;
};

/// By the bounds. Nothing if some lineages need never meet.
std::optional<needs> needs_of(const configuration& config, ticks airtime, const budget& limits) {
  const timing unguarded = with_guard(config, 0, airtime).time;
  wide guard = 1;
  wide after_guard = airtime + 1;
  bool is_bounded = true;
  lineage::game played(config, limits);
  for_each_bound(played, config.faults, [&](const lineage::link_bounds& link) {
    is_bounded = link.before_message.is_bounded;
    if (!is_bounded)
      return false;
    const periods listener = config.time.of(link.about.listener);
    guard = std::max(guard, link.lead_for(slip::late).value() / listener.max + 1);
    // With the airtime fixed, each tick more of tail adds the listener's min to the other margins.
    for (const slip kind : {slip::early, slip::tail, slip::lost_tail})
      if (const std::optional<wide> lead = link.lead_for(kind)) {
        const wide margin = least_failing_lead(kind, link.about, unguarded, 0) - *lead;
        after_guard = std::max(after_guard, unguarded.k0 + floor_div(-margin, listener.min) + 1);
      }
    return true;
  });
  if (!is_bounded)
    return std::nullopt;
  constexpr wide too_long = max_slot_ticks + 1;
  return needs{.guard = static_cast<ticks>(std::min(guard, too_long)),
               .k0 = static_cast<ticks>(std::min(guard + after_guard, too_long))};
}

class timing_search {
public:
  timing_search(const timing_problem& problem, const budget& limits) : problem_(problem), limits_(limits) {}

  timing_solution run() && {
    std::optional<configuration> best = proved_by_bounds();
    if (!best)
      return std::move(result_);
    if (const check_result checked = check(*best, problem_.options, limits_); checked.answer != verdict::safe)
      return {.obstacle = checked.basis};
    // Guard and tail are each rounded up, so a slot can fit although the next two do not.
    constexpr int tries_past_a_misfit = 3;
    ticks k0 = best->time.k0;
    for (int misfits = 0; misfits < tries_past_a_misfit && k0 > problem_.airtime + 1 && !is_cut_short();
         --k0) {
      const std::optional<configuration> config = problem_.with_slot(k0);
      std::optional<configuration> fitting =
          config ? smallest_safe_guard(*config, best->time.guard) : std::nullopt;
      misfits = fitting ? 0 : misfits + 1;
      if (fitting)
        best = std::move(fitting);
    }
    shorten_tail(*best);
    if (!result_.risks->meets_risk(*best, limits_))
      best = widened_for_risk(*best);
    if (!best)
      return std::move(result_);
    result_.answer = verdict::safe;
    result_.found = std::move(best);
    return std::move(result_);
  }

private:
  bool is_cut_short() {
    if (limits_.expired())
      result_.exact = false;
    return limits_.expired();
  }

  /// Climbs as `proved_by_bounds` does. The rough lower bound takes it most of the way, cheaply and without
  /// passing the answer.
  std::optional<configuration> widened_for_risk(const configuration& safe) {
    risk::precision judged = risk::precision::rough;
    ticks k0 = safe.time.k0;
    while (const std::optional<configuration> config = problem_.with_slot(k0)) {
      if (limits_.progress)
        limits_.progress(fmt::format("trying k0 {}", k0));
      // Lineages that never meet do so at any slot length, and `safe` has none.
      const needs bounds = needs_of(*config, problem_.airtime, limits_).value();
      const risk::silence least{.guard = bounds.guard, .tail = bounds.k0 - bounds.guard - problem_.airtime};
      const std::optional<risk::silence> needed = risk::shortest_silence(
          *result_.risks->model_of(*config), *config, problem_.airtime, least, judged, limits_);
      if (!needed)
        break;
      if (const ticks longer = needed->guard + problem_.airtime + needed->tail; longer > k0) {
        k0 = longer;
      } else if (judged == risk::precision::rough) {
        judged = risk::precision::full;
      } else {
        configuration found = with_guard(*config, needed->guard, problem_.airtime);
        if (result_.risks->meets_risk(found, limits_) &&
            check(found, problem_.options, limits_).answer == verdict::safe)
          return found;
        limits_.check_time();
        ++k0;
      }
    }
    result_.answer = verdict::unsafe;
    result_.obstacle =
        fmt::format("no slot that fits the frame brings the bound on the risk down to {:g} a frame",
                    safe.acceptable_risk.value());
    result_.is_too_risky = true;
    return std::nullopt;
  }

  /// A longer slot lets the clocks drift further, and so needs a longer slot again. Starting from the
  /// shortest, this climbs to the first that holds what it needs.
  std::optional<configuration> proved_by_bounds() {
    ticks k0 = problem_.airtime + 2;
    while (const std::optional<configuration> config = problem_.with_slot(k0)) {
      limits_.check_time();
      const std::optional<needs> needed = needs_of(*config, problem_.airtime, limits_);
      if (!needed) {
        note_split(with_guard(*config, 1, problem_.airtime));
        return std::nullopt;
      }
      if (needed->k0 <= k0)
        return with_guard(*config, needed->guard, problem_.airtime);
      k0 = needed->k0;
    }
    result_.obstacle =
        "the bounds prove no slot that fits the frame: each longer one needs a longer one again";
    return std::nullopt;
  }

  void note_split(const configuration& config) {
    const check_result checked = check(config, problem_.options, limits_);
    if (checked.answer != verdict::unsafe) {
      result_.obstacle = checked.basis;
      return;
    }
    result_.answer = verdict::unsafe;
    result_.obstacle = "with these slots and faults the network splits, which no guard prevents";
  }

  /// With the airtime fixed, a larger guard takes from the tail: only a late listener gains from it. The
  /// answer is probably near `guess`, so the search gallops down from there.
  std::optional<configuration> smallest_safe_guard(const configuration& config, ticks guess) {
    std::optional<configuration> found;
    ticks low = 1;
    ticks high = config.time.k0 - problem_.airtime - 1;
    for (ticks step = 0; low <= high; step = 2 * step + 1) {
      const ticks guard = std::clamp(guess - step, low + (high - low) / 2, high);
      configuration candidate = with_guard(config, guard, problem_.airtime);
      // Only the message engine tells which way a run fails.
      const lineage::decision decided = lineage::decide(candidate, limits_);
      if (decided.answer == verdict::unknown)
        result_.exact = false;
      if (decided.answer == verdict::unknown || decided.cause == slip::late) {
        low = guard + 1;
        continue;
      }
      high = guard - 1;
      if (decided.answer == verdict::safe)
        found = std::move(candidate);
    }
    return found;
  }

  /// Where an early listener sets the slot's length, the tail need not take all that is left.
  void shorten_tail(configuration& config) {
    ticks too_short = 0;
    ticks next = config.time.tail - 1;
    while (next > too_short) {
      configuration shorter = config;
      shorter.time.tail = next;
      const verdict answer = check(shorter, problem_.options, limits_).answer;
      if (answer == verdict::unknown)
        result_.exact = false;
      if (answer == verdict::safe)
        config = std::move(shorter);
      else
        too_short = next;
      next = (too_short + config.time.tail) / 2;
    }
  }

  const timing_problem& problem_;
  const budget& limits_;
  timing_solution result_;
};

} // namespace

timing_solution solve_timing(const timing_problem& problem, const budget& limits) try {
  assert(problem.airtime >= shortest_message);
  return timing_search(problem, limits).run();
} catch (const limit_reached& limit) {
  return {.obstacle = limit.what()};
}

} // namespace tdmacheck::gmac
