#pragma once

#include "model/goal.hpp"
#include "replay/simulator.hpp"
#include "support/budget.hpp"

namespace tdmacheck::replay {

/// A legal run on concrete clocks, all of them even: a state before each step, and one after the last.
struct concrete_run {
  std::int64_t scale;
  std::vector<simulator::state> states{};
  std::vector<std::int64_t> delays{};
  std::vector<simulator::transition> transitions{};
};

/// Why `run` is not persistent from the step `from` on; nothing if it is.
std::optional<std::string> flaw_of(const concrete_run& run, std::size_t from, std::optional<std::size_t> loop,
                                   const model::network& net, const model::persistence& rules,
                                   const budget& limits);

} // namespace tdmacheck::replay
