#pragma once

#include "protocols/gmac/runs/replay.hpp"

namespace tdmacheck::gmac {

/// What one node did in a run. Its position is slot * k0 + clk, with the slots counted on across frames.
struct lane {
  /// Ticks `period` apart, each of which adds one to the position.
  struct stride {
    duration first;
    duration period;
    ticks count;
    ticks position;
  };
  /// A position, and when the node may next leave that part of its slot.
  struct stay {
    ticks position;
    duration until;
  };

  node_id node;
  std::vector<stride> strides{{.first = 0, .period = 1, .count = 1, .position = 0}};
  std::vector<duration> sends{};
  std::vector<duration> resynchronisations{};
  std::vector<duration> misses{};
  std::optional<duration> fails{};

  [[nodiscard]] stay stay_at(duration now, const timing& time) const;
};

struct violation_lanes {
  violation found;
  duration end;
  /// The two nodes of the violation and, those with its faults and, going back, those whose messages last set
  /// their clocks.
  std::vector<lane> lanes{};
};

/// For a trace that replays as a violation.
violation_lanes lanes_of(const trace& run);

} // namespace tdmacheck::gmac
