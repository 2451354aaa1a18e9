#pragma once

#include "model/program.hpp"
#include <algorithm>

namespace tdmacheck::model {

using process_id = std::uint32_t;
using location_id = std::uint32_t;
using edge_id = std::uint32_t;
using channel_id = std::uint32_t;
using event_id = std::uint32_t;

/// `left - right` is below, or at most, `limit`. All three are terms; clock 0 is always zero.
struct clock_atom {
  term_id left = program::zero;
  term_id right = program::zero;
  term_id limit = program::zero;
  bool strict = false;
};

/// A condition on a state, with negations pushed down to the leaves. It is true as constructed. Its
/// parts are evaluated from left to right, and only until one decides it.
struct formula {
  enum class form : std::uint8_t { test, atom, all, any, deadlock, no_deadlock };
  form kind = form::test;
  term_id test = program::one;
  clock_atom atom{};
  std::vector<formula> parts{};
  /// A leaf that may fault follows a clock test, so the clocks decide whether it is evaluated.
  bool defers_faults = false;

  [[nodiscard]] bool mentions_deadlock() const {
    return kind == form::deadlock || kind == form::no_deadlock ||
           std::ranges::any_of(parts, &formula::mentions_deadlock);
  }

  template <class Visitor>
  void for_each_leaf(const Visitor& visit) const {
    if (parts.empty())
      visit(*this);
    for (const formula& part : parts)
      part.for_each_leaf(visit);
  }
};

/// `clock' == rate`, in the states where `when` holds. All three are terms.
struct clock_rate {
  term_id when = program::one;
  term_id clock = program::zero;
  term_id rate = program::one;
  position where{};
};

struct location {
  std::string name;
  formula invariant;
  bool urgent = false;
  bool committed = false;
  std::vector<std::string> labels;
  /// What the invariant says of rates. They are no part of its formula.
  std::vector<clock_rate> rates{};
};

struct edge {
  enum class action : std::uint8_t { internal, send, receive, joint };
  location_id source = 0;
  location_id target = 0;
  formula guard{};
  action kind = action::internal;
  term_id channel = program::zero;
  term_id update = program::zero;
  /// The values that `select` gave this edge, as in "j=2".
  std::string selection{};
  /// What synchronisation vectors call a joint edge.
  event_id event = 0;
};

struct process {
  std::string name;
  /// The cell that holds its current location.
  cell_id at = 0;
  std::vector<location> locations;
  std::vector<location_id> initial;
  std::vector<edge> edges;
  int priority = 0;
};

struct channel {
  bool urgent = false;
  bool broadcast = false;
  /// Internal edges have priority 0.
  int priority = 0;
};

/// One process's share in a synchronisation vector. A weak one takes part only if it has such an edge.
struct vector_part {
  process_id process;
  event_id event;
  bool weak;
};

/// A process that watches the others and never holds them up on its own account.
struct observer {
  enum class form : std::uint8_t {
    never, ///< takes one edge with every transition, and goes on alone in a deadlock
    trace, ///< takes its edge on a channel with every transition on that channel
  };
  form kind;
  process_id process;
};

/// A network of timed automata with every template instantiated and every name resolved.
struct network {
  program code;
  std::vector<std::int64_t> initial_memory;
  std::vector<std::string> clock_names{"0"};
  std::vector<channel> channels;
  std::vector<object> channel_names;
  std::vector<process> processes;
  /// Their updates run in the order of the parts.
  std::vector<std::vector<vector_part>> vectors;
  std::optional<observer> watcher;

  /// The observer is the last process, and does not count.
  [[nodiscard]] std::size_t actors() const {
    if (watcher)
      return processes.size() - 1;
    return processes.size();
  }

  [[nodiscard]] bool has_priorities() const {
    return std::ranges::any_of(channels, [](const channel& c) { return c.priority != 0; }) ||
           std::ranges::any_of(processes, [](const process& p) { return p.priority != 0; });
  }

  [[nodiscard]] std::size_t clocks() const { return clock_names.size() - 1; }
};

/// One edge of one process, as part of a transition.
struct participant {
  process_id process;
  edge_id edge;
  friend auto operator<=>(participant, participant) = default;
};

} // namespace tdmacheck::model
