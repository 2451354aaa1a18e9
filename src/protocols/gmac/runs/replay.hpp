#pragma once

#include "protocols/gmac/runs/trace.hpp"
#include "support/budget.hpp"

#include <functional>

namespace tdmacheck::gmac {

enum class radio : std::uint8_t { wait, go_send, sending };

struct node_state {
  /// Slots since the start; csn is this modulo the frame.
  std::int64_t slots = 0;
  ticks clk = 0;
  radio mode = radio::wait;
  /// S1: a message has begun since the last tick.
  bool heard = false;
  bool failed = false;
  duration last_tick = 0;
  /// When a message last began that it sent or heard.
  duration last_message = 0;
};

struct violation {
  node_id sender;
  node_id neighbour;
};

struct replay_result {
  /// Set exactly if the trace is a run of the protocol that ends in a violation.
  std::optional<violation> found{};
  std::string rejection{};
  /// How many were legal, and the time of the latest.
  std::uint64_t steps = 0;
  duration end = 0;
  std::vector<node_state> nodes{};
};

/// Sees each legal step with every node's state after it. Messages come in order of time, and so do each
/// node's ticks and the messages that it hears.
using step_observer = std::function<void(const trace::step&, std::span<const node_state>)>;

/// Re-runs a trace on the protocol's rules. It uses neither the model nor any engine, so that it can judge
/// them.
replay_result replay(const trace& run, const step_observer& observe = {}, const budget& limits = {});

} // namespace tdmacheck::gmac
