#include "replay/time_lock_check.hpp"

#include "model/clocks.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace tdmacheck::replay {
namespace {

using state = simulator::state;
using clock_value = decltype(state::clocks)::value_type;

/// A state, and the time since the start.
struct moment {
  state now;
  clock_value elapsed = 0;
};

/// The member of the same clock region whose fractions are 0, 2, 4 and so on, in units of 1/`to`.
moment representative(moment m, std::int64_t from, std::int64_t to) {
  std::set<clock_value> fractions{0, m.elapsed % from};
  for (const clock_value clock : m.now.clocks)
    fractions.insert(clock % from);
  const auto moved = [&](clock_value clock) {
    return clock / from * to + 2 * std::distance(fractions.begin(), fractions.find(clock % from));
  };
  std::ranges::transform(m.now.clocks, m.now.clocks.begin(), moved);
  m.elapsed = moved(m.elapsed);
  return m;
}

/// The delay that takes a representative into the next region.
std::int64_t delay_to_next_region(const moment& m, std::int64_t scale) {
  std::set<clock_value> fractions{m.elapsed % scale};
  for (const clock_value clock : std::span(m.now.clocks).subspan(1))
    fractions.insert(clock % scale);
  if (fractions.contains(0))
    return 1;
  return scale - static_cast<std::int64_t>(*fractions.rbegin());
}

using arc = std::pair<std::uint32_t, std::uint32_t>;

bool has_cycle(std::size_t nodes, const std::vector<arc>& arcs) {
  const boost::adjacency_list<> graph(arcs.begin(), arcs.end(), nodes);
  std::vector<std::size_t> component(nodes);
  boost::strong_components(graph, component.data());
  return std::ranges::any_of(arcs, [&](arc a) { return component[a.first] == component[a.second]; });
}

} // namespace

// Walks the region graph (Alur and Dill), which is finite within one unit of time.
time_outlook outlook_from(const state& start, std::int64_t scale, const model::network& net,
                          const budget& limits) {
  model::refuse_stopwatches(net, "a trace of a time-lock");
  // Room for a different even fraction for each clock and for the elapsed time.
  const auto unit = static_cast<std::int64_t>(2 * (net.clocks() + 2));
  simulator simulator(net, unit);
  std::vector<moment> regions;
  std::map<std::tuple<decltype(state::memory), decltype(state::clocks), clock_value>, std::uint32_t> ids;
  const auto id_of = [&](moment m, std::int64_t its_scale) {
    m = representative(std::move(m), its_scale, unit);
    const auto [entry, is_new] =
        ids.try_emplace({m.now.memory, m.now.clocks, m.elapsed}, static_cast<std::uint32_t>(regions.size()));
    if (is_new)
      regions.push_back(std::move(m));
    return entry->second;
  };

  id_of({.now = start}, scale);
  std::vector<arc> arcs;
  for (std::uint32_t id = 0; id < regions.size(); ++id) {
    limits.check();
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `regions` grows meanwhile.
    const moment here = regions[id];
    if (here.elapsed >= unit)
      return time_outlook::passes;
    const std::int64_t delay = delay_to_next_region(here, unit);
    if (const std::optional<state> later = simulator.after_delay(here.now, delay))
      arcs.emplace_back(id, id_of({.now = *later, .elapsed = here.elapsed + delay}, unit));
    for (const simulator::transition& taken : simulator.offered(here.now))
      if (const std::optional<state> next = simulator.after(here.now, taken))
        arcs.emplace_back(id, id_of({.now = *next, .elapsed = here.elapsed}, unit));
  }
  if (has_cycle(regions.size(), arcs))
    return time_outlook::zeno;
  return time_outlook::deadlock;
}

} // namespace tdmacheck::replay
