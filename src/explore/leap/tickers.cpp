#include "explore/leap/tickers.hpp"

#include <algorithm>

namespace tdmacheck::explore {
namespace {

using edge_entry = edge_index::edge_entry;

bool is_tick(const edge_entry& e, const period& every) {
  const condition& guard = e.guard;
  return guard.varying.empty() && guard.later_tests.empty() && guard.others.empty() &&
         awaits(guard.fixed, every);
}

std::optional<period> period_of(const edge_entry& loop, const condition& invariant) {
  for (const zone::constraint& due : loop.guard.fixed)
    for (const zone::constraint& deadline : invariant.fixed) {
      const period every{.clock = due.right, .min = -due.limit.value(), .max = deadline.limit.value()};
      const bool is_deadline =
          deadline.left == every.clock && deadline.right == 0 && !deadline.limit.is_strict();
      if (is_deadline && 0 < every.min && every.min <= every.max && is_tick(loop, every))
        return every;
    }
  return std::nullopt;
}

std::optional<period> period_at(const edge_index::location_entry& place) {
  for (const edge_entry* e : place.active)
    if (e->source == e->edge->target)
      if (const std::optional<period> every = period_of(*e, place.invariant))
        return every;
  return std::nullopt;
}

} // namespace

std::vector<ticker> find_tickers(const edge_index& index) {
  std::vector<ticker> found;
  if (index.has_priorities || index.net.watcher || index.has_stopwatches || !index.net.vectors.empty())
    return found;
  for (model::process_id p = 0; p < index.processes.size(); ++p)
    for (model::location_id l = 0; l < index.processes[p].locations.size(); ++l) {
      const edge_index::location_entry& place = index.processes[p].locations[l];
      if (const std::optional<period> every = period_at(place)) {
        found.push_back({.owner = p, .location = l, .every = *every, .edges = place.active});
        std::erase_if(found.back().edges, [&](const edge_entry* e) { return !is_tick(*e, *every); });
      }
    }
  return found;
}

} // namespace tdmacheck::explore
