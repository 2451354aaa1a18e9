#pragma once

#include "protocols/gmac/messages/forest.hpp"

namespace tdmacheck::gmac::lineage {

/// How a listener can be out of a sender's slot.
enum class failure : std::uint8_t {
  late,  ///< it has not entered the slot when the message begins
  early, ///< it is at the slot's last tick, or past it, when the message begins
  tail,  ///< it leaves the slot before the message ends
};

constexpr std::string_view name_of(failure kind) {
  return kind == failure::late ? "late" : kind == failure::early ? "early" : "tail";
}

/// By how much time the worst case of a fork that meets avoids the failure; it is ruled out if this is
/// positive.
wide margin(const fork& f, failure kind, const timing& time);

/// A time in ticks of the mean period.
double in_ticks(wide length, const timing& time);

struct guard_range {
  ticks smallest;
  ticks largest;

  [[nodiscard]] bool empty() const { return smallest > largest; }
};

/// The guards that the bounds prove safe with the rest of `time`.
guard_range proved_guards(std::span<const fork> forks, const timing& time);

} // namespace tdmacheck::gmac::lineage
