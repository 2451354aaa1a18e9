#pragma once

#include "protocols/gmac/check.hpp"
#include "protocols/gmac/risk/model.hpp"

#include <functional>

namespace tdmacheck::gmac {

struct timing_problem {
  /// The configuration for a slot of so many ticks, whose frame may depend on it; nothing if that breaks a
  /// side condition. Its guard and tail mean nothing.
  std::function<std::optional<configuration>(ticks)> with_slot;
  /// The least k0 - guard - tail.
  ticks airtime;
  protocol::check_options options;
};

struct timing_solution {
  /// Safe if there is a timing, unsafe if there can be none.
  verdict answer = verdict::unknown;
  /// Checked to be safe.
  std::optional<configuration> found{};
  /// Every shorter slot, guard and tail that was tried is unsafe, and none stayed unknown.
  bool exact = true;
  std::string obstacle{};
  /// Some timing is safe, and the obstacle is the risk.
  bool is_too_risky = false;
  /// Has the risk of what was found, if that was asked for.
  std::shared_ptr<risk::model_cache> risks = std::make_shared<risk::model_cache>();
};

/// The shortest slot that leaves the airtime and has an acceptable risk, with the smallest guard and then the
/// smallest tail.
timing_solution solve_timing(const timing_problem& problem, const budget& limits);

} // namespace tdmacheck::gmac
