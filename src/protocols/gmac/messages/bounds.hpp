#pragma once

#include "protocols/gmac/messages/game.hpp"

#include <functional>

namespace tdmacheck::gmac::lineage {

/// How a listener can be out of a sender's slot.
enum class slip : std::uint8_t {
  late,      ///< it has not entered the slot when the message begins
  early,     ///< it is at the slot's last tick, or past it, when the message begins
  tail,      ///< it hears the message, and leaves the slot before that ends
  lost_tail, ///< it misses the message, and leaves the slot before that ends
};
inline constexpr std::array all_slips{slip::late, slip::early, slip::tail, slip::lost_tail};

constexpr std::string_view name_of(slip kind) {
  constexpr std::array names{"late", "early", "tail", "lost_tail"};
  return names.at(static_cast<std::size_t>(kind));
}

constexpr token fast_token(slip kind) { return kind == slip::late ? of_sender : of_listener; }

/// The losses that are left for the messages before the one that slips. Nothing if that slip cannot be
/// afforded.
std::optional<std::int64_t> losses_before(slip kind, const reception& about, std::int64_t losses);

/// The lead of the fast token from which the slip is not ruled out.
wide least_failing_lead(slip kind, const reception& about, const timing& time, ticks guard);

/// The game's answers for one direction of one link.
struct link_bounds {
  reception_id id;
  reception about;
  /// The node that fails, if one does.
  std::optional<node_id> failed;
  outlook before_message;
  /// If the message can be lost, and with the losses that are left then.
  std::optional<outlook> before_loss;

  /// Nothing if the slip cannot happen. Only for bounded outlooks.
  [[nodiscard]] std::optional<wide> lead_for(slip kind) const;
};

/// Visits each direction of each link without a failure. Then, if a node may fail and no lineage is unbounded
/// yet, it visits those that each node's failure can change. It stops when `visit` returns false.
void for_each_bound(game& played, fault_limits faults, const std::function<bool(const link_bounds&)>& visit);

/// A time in nominal ticks.
double in_ticks(wide length, const timing& time);

} // namespace tdmacheck::gmac::lineage
