#pragma once

#include "network/reception_odds.hpp"
#include "protocols/gmac/slots/table.hpp"

#include <memory>
#include <mutex>

namespace tdmacheck::gmac {

using ticks = std::int64_t;
/// In the unit of min and max.
using duration = std::int64_t;

inline constexpr ticks max_slot_ticks = 1'000'000'000;
inline constexpr ticks max_frame_ticks = 1'000'000'000'000;
inline constexpr duration max_period = 1'000'000'000'000'000;
inline constexpr std::int64_t max_losses = 1000;
/// A million has this many zeros.
inline constexpr int ppm_digits = 6;
/// What guard and tail must leave of a slot.
inline constexpr ticks shortest_message = 2;

namespace lineage {
struct reception_table;
}

/// A topology with a collision-free slot for each node. The points of a sweep share one.
struct layout {
  layout(topology nodes, std::vector<slot> slots);

  topology graph;
  std::vector<slot> tsn;
  slot highest_slot;
  slot lowest_slot = 0;
  /// From one used slot to the next within a frame.
  slot longest_inner_gap = 0;

  /// Made on first use, once for all timings.
  [[nodiscard]] const lineage::reception_table& receptions() const;

private:
  mutable std::once_flag tabulated_;
  mutable std::shared_ptr<const lineage::reception_table> receptions_;
};

/// The shortest and the longest time between two ticks of one clock.
struct periods {
  duration min = 0;
  duration max = 0;

  [[nodiscard]] bool is_perfect() const { return min == max; }
  friend bool operator==(periods, periods) = default;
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
  /// With mixed crystals, the periods of each node; min and max are then the extremes of all.
  std::shared_ptr<const std::vector<periods>> mixed{};

  [[nodiscard]] periods of(node_id node) const { return mixed ? (*mixed)[node] : periods{min, max}; }
  /// The longest period that every clock can keep.
  [[nodiscard]] duration common_period() const;
};

/// What may go wrong in one run, beside what weak links miss.
struct fault_limits {
  std::int64_t losses = 0;
  bool failure = false;
};

struct configuration {
  std::shared_ptr<const layout> net;
  timing time;
  /// The nominal tick rate in hertz, if known.
  std::optional<decimal> clock{};
  fault_limits faults{};
  /// For the risk, which no verdict depends on: the odds of links that have no delivery ratio, and the most
  /// risk a frame that the user accepts.
  std::optional<network::reception_odds> loss{};
  std::optional<double> acceptable_risk{};

  [[nodiscard]] const topology& graph() const { return net->graph; }
  /// Whether a message can go unheard or unsent.
  [[nodiscard]] bool has_faults() const;
  /// Whether it is the published model: no faults, one kind of crystal, and links that work both ways.
  [[nodiscard]] bool is_ideal() const { return !has_faults() && !time.mixed && graph().is_symmetric(); }
};

/// The first side condition that `time` breaks, in words.
std::optional<std::string> broken_rule(const timing& time);
std::optional<std::string> broken_rule(const timing& time, const layout& net);

bool all_have_own_tolerance(const topology& graph);
/// Sets the periods, as integers, for crystals within ± `ppm`, or within a node's `own` tolerance.
void set_tolerance(timing& time, decimal ppm, std::span<const std::optional<decimal>> own = {});
void set_periods(timing& time, std::vector<periods> of_each_node);

std::shared_ptr<const layout> resolve_layout(const settings& given, notes& remarks);
/// Reads each value and checks it alone; broken_rule checks them together.
configuration resolve_timing(const settings& given, std::shared_ptr<const layout> net, notes& remarks);
/// Throws input_error unless the result is valid.
configuration resolve(const settings& given, notes& remarks);

} // namespace tdmacheck::gmac
