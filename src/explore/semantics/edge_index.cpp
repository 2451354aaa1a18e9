#include "explore/semantics/edge_index.hpp"

#include "model/clocks.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tdmacheck::explore {

edge_index::edge_index(const model::network& network)
    : net(network), processes(network.processes.size()), receivers(network.channels.size()),
      has_priorities(network.has_priorities()) {
  for (model::process_id p = 0; p < processes.size(); ++p)
    compile_process(p);
  for (model::process_id p = 0; p < net.actors(); ++p)
    for (const edge_entry& e : processes[p].edges)
      file_edge(e, processes[p]);
  if (has_priorities || net.watcher)
    prunes_receivers = false;
  index_vectors();
  list_processes();
}

void edge_index::compile_process(model::process_id p) {
  const model::process& automaton = net.processes[p];
  process_entry& entry = processes[p];
  entry.at = automaton.at;
  for (const model::location& l : automaton.locations)
    entry.locations.push_back({.invariant = condition(l.invariant, net.code),
                               .committed = l.committed,
                               .stops_time = l.committed || l.urgent});

  entry.edges.reserve(automaton.edges.size());
  for (model::edge_id id = 0; id < automaton.edges.size(); ++id) {
    const model::edge& e = automaton.edges[id];
    assert(e.source < automaton.locations.size() && e.target < automaton.locations.size());
    entry.edges.push_back({.who = {.process = p, .edge = id},
                           .at = automaton.at,
                           .source = e.source,
                           .edge = &e,
                           .guard = condition(e.guard, net.code),
                           .from_committed = automaton.locations[e.source].committed});
    if (const std::optional<std::int64_t> channel = net.code.constant(e.channel))
      entry.edges.back().channel = static_cast<model::channel_id>(*channel);
  }
}

void edge_index::file_edge(const edge_entry& e, process_entry& owner) {
  using action = model::edge::action;
  constexpr std::size_t max_listed = 64'000'000;
  if (e.edge->kind == action::joint)
    return;
  if (e.edge->kind != action::receive)
    owner.locations[e.source].active.push_back(&e);
  if (e.edge->kind == action::internal)
    return;

  // The elements of an array of channels are all of one kind, so the first speaks for them.
  const model::interval channels = net.code.range_of(e.edge->channel);
  assert(channels.low >= 0 && channels.high < std::ssize(net.channels));
  const auto first = static_cast<model::channel_id>(channels.low);
  if (e.edge->kind == action::send) {
    if (net.channels[first].urgent)
      urgent_senders.push_back(&e);
    return;
  }
  listed_receivers_ += static_cast<std::size_t>(channels.high - channels.low + 1);
  if (listed_receivers_ > max_listed)
    throw input_error("the model has more than the limit of {} pairs of channel and receiver", max_listed);
  for (model::channel_id c = first; c <= channels.high; ++c)
    receivers[c].push_back(&e);
  if (net.channels[first].broadcast && e.edge->guard.kind != model::formula::form::test)
    prunes_receivers = true;
}

void edge_index::list_processes() {
  has_stopwatches = model::has_stopwatches(net);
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

const std::vector<std::vector<const edge_index::edge_entry*>>&
edge_index::edges_with_event(const model::vector_part& part) {
  const process_entry& owner = processes[part.process];
  const auto [entry, is_new] = by_event_.try_emplace({part.process, part.event}, owner.locations.size());
  if (is_new)
    for (const edge_entry& e : owner.edges)
      if (e.edge->event == part.event)
        entry->second[e.source].push_back(&e);
  return entry->second;
}

// A vector needs its first strong part, so it is tried only where that process has an edge for it.
void edge_index::index_vectors() {
  // Locations point into this list, so it must never move.
  vectors_.reserve(net.vectors.size());
  for (const std::vector<model::vector_part>& parts : net.vectors) {
    sync_vector& added = vectors_.emplace_back();
    for (const model::vector_part& part : parts)
      added.push_back(
          {.at = processes[part.process].at, .weak = part.weak, .edges = &edges_with_event(part)});

    const auto leader = std::ranges::find(parts, false, &model::vector_part::weak);
    if (leader == parts.end()) {
      weak_vectors.push_back(&added);
      continue;
    }
    const std::vector<std::vector<const edge_entry*>>& by_location = edges_with_event(*leader);
    for (std::size_t l = 0; l < by_location.size(); ++l)
      if (!by_location[l].empty())
        processes[leader->process].locations[l].led.push_back(&added);
  }
}

} // namespace tdmacheck::explore
