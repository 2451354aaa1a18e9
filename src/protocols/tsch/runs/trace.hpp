#pragma once

#include "protocols/tsch/configuration.hpp"

namespace tdmacheck::tsch {

/// A run up to a slot at whose beginning a frame would be missed.
struct trace {
  /// From this slot on the node adds so much in each.
  struct drift {
    slots slot;
    node_id node;
    duration each_slot;
  };
  /// `times` corrections alike, `every` slots apart, of which the first is in `slot`.
  struct correction {
    slots slot;
    node_id node;
    node_id source;
    duration error = 0;
    /// It is cut to the clamp if it is larger.
    bool clamped = false;
    slots every = 0;
    std::int64_t times = 1;

    /// One of them alone, counted from 0.
    [[nodiscard]] correction at(std::int64_t index) const {
      return {
          .slot = slot + index * every, .node = node, .source = source, .error = error, .clamped = clamped};
    }
  };
  struct missed_frame {
    slots slot;
    node_id sender;
    node_id listener;
  };

  configuration config;
  /// Each in order of its slot. The corrections of one node do not interleave.
  std::vector<drift> drifts{};
  std::vector<correction> corrections{};
  missed_frame miss{};
};

} // namespace tdmacheck::tsch
