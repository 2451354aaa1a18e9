#pragma once

#include "replay/simulator.hpp"
#include "support/budget.hpp"

namespace tdmacheck::replay {

enum class time_outlook : std::uint8_t {
  passes,   ///< some run lets a whole unit of time pass
  deadlock, ///< none does, and every run comes to an end
  zeno,     ///< none does, though some run has infinitely many transitions
};

/// What becomes of time after a concrete state, whose clocks count in units of 1/scale. It uses no zones.
time_outlook outlook_from(const simulator::state& start, std::int64_t scale, const model::network& net,
                          const budget& limits);

} // namespace tdmacheck::replay
