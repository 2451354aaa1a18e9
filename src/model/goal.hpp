#pragma once

#include "model/network.hpp"

namespace tdmacheck::model {

/// A run that goes on for ever, or as long as it can, with a condition true all the way.
struct persistence {
  enum class ending : std::uint8_t {
    none,     ///< it must have infinitely many transitions
    deadlock, ///< or it may end in a deadlock
    idling,   ///< or also by waiting for ever
  };
  /// It begins in any reachable state where this holds; if unset, in an initial state.
  std::optional<formula> start{};
  formula stay{};
  /// Holds again and again, or at the end. It is free of clocks.
  term_id accept = program::one;
  ending may_end = ending::idling;
  /// Weak fairness: no process stays able to move, from some moment on, without moving.
  bool fair = false;
};

/// What a run has to show in order to settle a query or claim. Any one of the three suffices.
struct goal {
  std::optional<formula> state{};
  bool failed_assertion = false;
  std::optional<persistence> forever{};
  /// Such a run bears the query out; otherwise it violates it.
  bool is_witness = false;
};

} // namespace tdmacheck::model
