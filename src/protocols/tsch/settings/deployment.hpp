#pragma once

#include "protocol/definition.hpp"
#include "protocols/tsch/configuration.hpp"
#include "protocols/tsch/settings/presets.hpp"

namespace tdmacheck::tsch {

/// The part of the standard's timeslot template that places the receive window. TxOffset marks the end of the
/// preamble.
struct timeslot_template {
  duration tx_offset = 0;
  duration rx_offset = 0;
  duration rx_wait = 0;
  duration preamble = 0;

  [[nodiscard]] duration early() const { return tx_offset - rx_offset - preamble; }
  [[nodiscard]] duration late() const { return rx_offset + rx_wait - tx_offset; }
};

/// How a period comes about if it is not given.
struct keepalive_plan {
  /// In seconds.
  decimal timeout{};
  /// By the user, and not by the preset.
  bool is_stated = false;
  /// Failed attempts in a row.
  std::int64_t losses = 0;
  /// Between two cells in which a keep-alive may go. Without it, one goes at once.
  std::optional<slots> slotframe{};
  /// From the timeout to the attempt that succeeds.
  slots delay = 0;
};

/// A configuration, with what the user said to get it. Durations are in the configuration's unit.
struct deployment {
  configuration config{};
  /// Null without --preset.
  const preset* base = nullptr;
  /// Nothing if --early and --late are both given.
  std::optional<timeslot_template> timeslot{};
  /// Nothing with --sync-period.
  std::optional<keepalive_plan> keepalive{};
  /// Both are for the nodes that have none of their own, and may be missing if there are no such nodes.
  std::optional<decimal> ppm{};
  std::optional<slots> period{};
};

std::span<const protocol::parameter> all_parameters();

layout::checked_links checked_links_of(const settings& given);

/// The nodes, their links and their time sources.
std::shared_ptr<const layout> resolve_layout(const settings& given, notes& remarks);

/// Checks each value alone. Whatever is rounded goes to the side on which the verdict is `unsafe`.
deployment resolve_deployment(const settings& given, std::shared_ptr<const layout> net, notes& remarks);

/// The first side condition that the values break together.
std::optional<std::string> broken_rule(const deployment& values);

/// Adds, as facts, what everything resolved to, and for Contiki-NG the #define lines that make it so.
void describe(document::result& out, const deployment& values);

} // namespace tdmacheck::tsch
