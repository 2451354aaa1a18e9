#include "explore/edge_index.hpp"

#include <algorithm>

namespace tdmacheck::explore {

edge_index::edge_index(const model::network& network)
    : net(network), processes(network.processes.size()), receivers(network.channels.size()) {
  constexpr std::size_t max_listed = 64'000'000;
  std::size_t listed = 0;
  has_priorities = std::ranges::any_of(net.channels, [](const model::channel& c) { return c.priority != 0; });
  for (model::process_id p = 0; p < processes.size(); ++p) {
    const model::process& automaton = net.processes[p];
    process_entry& entry = processes[p];
    has_priorities |= automaton.priority != 0;
    entry.at = automaton.at;
    for (const model::location& l : automaton.locations)
      entry.locations.push_back({{}, condition(l.invariant, net.code), l.committed, l.committed || l.urgent});

    entry.edges.reserve(automaton.edges.size());
    for (const model::edge& e : automaton.edges) {
      const model::interval channels = net.code.range_of(e.channel);
      const auto first = static_cast<model::channel_id>(channels.low);
      const edge_entry& added = entry.edges.emplace_back(
          edge_entry{{p, static_cast<model::edge_id>(entry.edges.size())},
                     automaton.at,
                     e.source,
                     &e,
                     condition(e.guard, net.code),
                     net.code.constant(e.channel) ? std::optional(first) : std::nullopt,
                     automaton.locations[e.source].committed});
      if (e.kind == model::edge::action::receive) {
        if (listed += static_cast<std::size_t>(channels.high - channels.low + 1); listed > max_listed)
          throw input_error("the model has more than the limit of {} pairs of channel and receiver",
                            max_listed);
        for (model::channel_id c = first; c <= channels.high; ++c)
          receivers[c].push_back(&added);
        continue;
      }
      entry.locations[e.source].active.push_back(&added);
      if (e.kind == model::edge::action::send && net.channels[first].urgent)
        urgent_senders.push_back(&added);
    }

    const auto note = [&](std::vector<const process_entry*>& list, auto has) {
      if (std::ranges::any_of(entry.locations, has))
        list.push_back(&entry);
    };
    note(with_active, [](const location_entry& l) { return !l.active.empty(); });
    note(with_committed, [](const location_entry& l) { return l.committed; });
    note(stopping_time, [](const location_entry& l) { return l.stops_time; });
    note(with_invariant, [](const location_entry& l) {
      const condition& c = l.invariant;
      return c.test != model::program::one || !c.fixed.empty() || !c.varying.empty() || !c.others.empty();
    });
  }
}

} // namespace tdmacheck::explore
