#pragma once

#include "protocols/gmac/slots/table.hpp"

#include <memory>

namespace tdmacheck::gmac {

using ticks = std::int64_t;
/// In the unit of min and max.
using duration = std::int64_t;

inline constexpr ticks max_slot_ticks = 1'000'000'000;
inline constexpr ticks max_frame_ticks = 1'000'000'000'000;
inline constexpr duration max_period = 1'000'000'000'000'000;
/// A million has this many zeros.
inline constexpr int ppm_digits = 6;
/// What guard and tail must leave of a slot.
inline constexpr ticks shortest_message = 2;

/// A topology with a collision-free slot for each node. The points of a sweep share one.
struct layout {
  layout(topology nodes, std::vector<slot> slots);

  topology graph;
  std::vector<slot> tsn;
  slot highest_slot;
};

/// The paper's C, n, k0, g, t, min and max.
struct timing {
  slot frame = 0;
  slot active = 0;
  ticks k0 = 0;
  ticks guard = 0;
  ticks tail = 0;
  duration min = 0;
  duration max = 0;
};

struct configuration {
  std::shared_ptr<const layout> net;
  timing time;
  /// The nominal tick rate in hertz, if known.
  std::optional<decimal> clock{};

  [[nodiscard]] const topology& graph() const { return net->graph; }
};

/// The first side condition that `time` breaks, in words.
std::optional<std::string> broken_rule(const timing& time);
std::optional<std::string> broken_rule(const timing& time, const layout& net);

/// Sets min and max, as integers, for crystals within ± `ppm`.
void set_tolerance(timing& time, decimal ppm);

std::shared_ptr<const layout> resolve_layout(const settings& given, notes& remarks);
/// Reads each value and checks it alone; broken_rule checks them together.
configuration resolve_timing(const settings& given, std::shared_ptr<const layout> net, notes& remarks);
/// Throws input_error unless the result is valid.
configuration resolve(const settings& given, notes& remarks);

} // namespace tdmacheck::gmac
