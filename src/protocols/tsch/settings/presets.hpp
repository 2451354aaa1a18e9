#pragma once

#include "protocols/tsch/settings/exact_time.hpp"

namespace tdmacheck::tsch {

/// A stack's system clock may tick only 128 times a second.
inline constexpr attoseconds shortest_stack_timeout = second / 100;

enum class stack : std::uint8_t { contiki_ng, openwsn };

/// What a stack does on one radio if nothing is configured. Times are in microseconds.
struct preset {
  std::string name;
  stack software = stack::contiki_ng;
  std::int64_t slot = 0;
  std::int64_t tx_offset = 0;
  std::int64_t rx_wait = 0;
  /// With the start-of-frame delimiter.
  std::int64_t preamble = 0;
  /// How long before RxOffset the radio must be switched on.
  std::int64_t radio_start = 0;
  /// The rate at which the slot's timer can fire.
  std::int64_t timer_hertz = 0;
  std::int64_t sync_error = 0;
  /// The longest timeout that the stack comes to use.
  std::int64_t keepalive = 0;
  /// How long the stack may take to notice that the timeout has passed.
  std::int64_t polling = 0;
  std::int64_t slotframe = 0;
  std::int64_t retries = 0;
};

std::vector<std::string> preset_names();

/// Refuses an unknown name, with the known ones.
const preset& preset_named(const setting& name);

} // namespace tdmacheck::tsch
