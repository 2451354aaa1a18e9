#include "explore/edge_index.hpp"

#include <algorithm>
#include <utility>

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
      entry.locations.push_back(
          {{}, {}, condition(l.invariant, net.code), l.committed, l.committed || l.urgent});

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
      if (p >= net.actors() || e.kind == model::edge::action::joint)
        continue;
      if (e.kind == model::edge::action::receive) {
        if (listed += static_cast<std::size_t>(channels.high - channels.low + 1); listed > max_listed)
          throw input_error("the model has more than the limit of {} pairs of channel and receiver",
                            max_listed);
        for (model::channel_id c = first; c <= channels.high; ++c)
          receivers[c].push_back(&added);
        prunes_receivers |= net.channels[first].broadcast && e.guard.kind != model::formula::form::test;
        continue;
      }
      entry.locations[e.source].active.push_back(&added);
      if (e.kind == model::edge::action::send && net.channels[first].urgent)
        urgent_senders.push_back(&added);
    }
  }
  prunes_receivers &= !has_priorities && !net.watcher;
  index_vectors();
  for (const process_entry& entry : processes) {
    const auto note = [&](std::vector<const process_entry*>& list, auto has) {
      if (std::ranges::any_of(entry.locations, has))
        list.push_back(&entry);
    };
    note(with_active, [](const location_entry& l) { return !l.active.empty() || !l.led.empty(); });
    note(with_committed, [](const location_entry& l) { return l.committed; });
    note(with_deferring_invariant, [](const location_entry& l) { return l.invariant.deferring != nullptr; });
    note(stopping_time, [](const location_entry& l) { return l.stops_time; });
    note(with_invariant, [](const location_entry& l) {
      const condition& c = l.invariant;
      return c.test != model::program::one || !c.fixed.empty() || !c.varying.empty() || !c.others.empty();
    });
  }
}

void edge_index::index_vectors() {
  vectors_.reserve(net.vectors.size());
  for (const std::vector<model::vector_part>& parts : net.vectors) {
    sync_vector& added = vectors_.emplace_back();
    bool led = false;
    for (const model::vector_part& part : parts) {
      process_entry& owner = processes[part.process];
      const auto [edges, is_new] = by_event_.try_emplace({part.process, part.event}, owner.locations.size());
      for (std::size_t k = 0; is_new && k < owner.edges.size(); ++k)
        if (owner.edges[k].edge->event == part.event)
          edges->second[owner.edges[k].source].push_back(&owner.edges[k]);
      added.push_back({owner.at, part.weak, &edges->second});
      if (!part.weak && !std::exchange(led, true))
        for (std::size_t l = 0; l < owner.locations.size(); ++l)
          if (!edges->second[l].empty())
            owner.locations[l].led.push_back(&added);
    }
    if (!led)
      weak_vectors.push_back(&added);
  }
}

} // namespace tdmacheck::explore
