#include "protocols/gmac/slots/quality.hpp"

#include "protocols/gmac/messages/forest.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tdmacheck::gmac::lineage {
namespace {

/// In the longest period of a clock.
struct leads {
  /// Of the sender, on each direction of each link.
  std::vector<double> late;
  /// Of the listener, on the worst.
  double early = 0;
  /// The directions whose lineages never meet. Their leads count as 0.
  std::int64_t splits = 0;
};

leads leads_of(const timetable& receptions, ticks k0, double shortest_period) {
  const forest lineages(receptions);
  leads found;
  found.late.reserve(receptions.size());
  for (reception_id id = 0; id < receptions.size(); ++id) {
    const reception& about = receptions[id];
    if (about.is_own())
      continue;
    const message heard = receptions.last_before(about);
    const std::optional<fork> common = lineages.fork_of({.sender = about.sender, .at = about.at}, heard);
    if (!common) {
      ++found.splits;
      found.late.push_back(0);
      continue;
    }
    const double drift = static_cast<double>((about.at - common->at) * k0) * (1 - shortest_period);
    auto [sender_hops, listener_hops] = common->hops;
    if (heard.sender != about.listener)
      ++listener_hops;
    found.late.push_back(drift + static_cast<double>(sender_hops) * shortest_period);
    found.early = std::max(found.early, drift + static_cast<double>(listener_hops) * shortest_period);
  }
  return found;
}

/// How many leads are about as large as the worst.
double crowd_near(double worst, std::span<const double> all) {
  constexpr double too_far_to_count = 6;
  double crowd = 0;
  for (const double lead : all)
    if (const double below = worst - lead; below < too_far_to_count)
      crowd += std::exp(-below);
  return crowd;
}

slot_quality quality_of_table(const slot_problem& problem, const reception_table& table) {
  constexpr double cost_of_splitting = 4;
  constexpr double cost_of_a_split_link = 0.25;
  const timing& time = problem.time;
  const double shortest_period = static_cast<double>(time.min) / static_cast<double>(time.max);
  const leads found = leads_of(timetable(table, time.frame), time.k0, shortest_period);
  double late = 0;
  for (const double lead : found.late)
    late = std::max(late, lead);

  slot_quality quality{.guard = static_cast<ticks>(late) + 1,
                       .cost = late + std::log(crowd_near(late, found.late) + 1)};
  const ticks after_guard =
      std::max(static_cast<ticks>(found.early / shortest_period) + 2, time.tail + shortest_message);
  quality.slot_short = std::max<ticks>(quality.guard + after_guard - time.k0, 0);
  if (quality.slot_short > 0)
    quality.cost += found.early / 2;
  if (found.splits > 0) {
    quality.splits = splitting::without_a_failure;
    // A split hides the longest walks, so the lead that is left counts twice.
    quality.cost += late + cost_of_splitting + static_cast<double>(found.splits) * cost_of_a_split_link;
  }
  return quality;
}

} // namespace

slot_quality quality_without_faults(const slot_problem& problem, std::span<const slot> tsn) {
  return quality_of_table(problem, reception_table(problem.graph, tsn));
}

slot_quality faultless_judge::quality_of(std::span<const slot> tsn) {
  affected_.clear();
  for (node_id node = 0; node < tsn_.size(); ++node)
    if (std::exchange(tsn_[node], tsn[node]) != tsn[node]) {
      affected_.push_back(node);
      std::ranges::copy(problem_.graph.listeners_of(node), std::back_inserter(affected_));
    }
  std::ranges::sort(affected_);
  affected_.erase(std::unique(affected_.begin(), affected_.end()), affected_.end());
  for (const node_id listener : affected_)
    table_.update(listener);
  return quality_of_table(problem_, table_);
}

} // namespace tdmacheck::gmac::lineage
