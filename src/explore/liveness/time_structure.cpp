#include "explore/liveness/time_structure.hpp"

#include "explore/digraph.hpp"
#include "model/footprint.hpp"

#include <algorithm>

namespace tdmacheck::explore {
namespace {

using action = model::edge::action;
using edge_entry = edge_index::edge_entry;
using edge_list = std::vector<const edge_entry*>;

/// Both arguments rely on a reset never moving a clock forward, and know of channels only.
bool is_plain(const model::network& net) {
  const auto sets_clock_ahead = [&](const model::term& t) {
    return t.code == model::opcode::reset && (net.code.constant(t.b) != 0 || t.c != model::program::zero);
  };
  return net.vectors.empty() && !net.watcher && std::ranges::none_of(net.code.terms, sets_clock_ahead);
}

bool resets(const edge_entry& e, zone::clock_id clock, const model::network& net) {
  return model::certain_resets(*e.edge, net.code).contains(clock);
}

/// The clocks that must have reached 1 for the edge to be taken.
std::set<zone::clock_id> awaited_clocks(const edge_entry& e, const model::program& code) {
  std::set<zone::clock_id> clocks;
  for (const zone::constraint& c : e.guard.fixed)
    if (c.left == 0 && c.limit.value() < 0)
      clocks.insert(c.right);
  for (const model::clock_atom& atom : e.guard.varying) {
    const std::optional<std::int64_t> clock = code.constant(atom.right);
    if (atom.left == model::program::zero && clock && code.range_of(atom.limit).high < 0)
      clocks.insert(static_cast<zone::clock_id>(*clock));
  }
  return clocks;
}

/// Those of one process's `edges` that lie on a cycle of them.
std::set<const edge_entry*> on_cycles(const edge_list& edges, std::size_t locations) {
  std::vector<arc> arcs;
  for (const edge_entry* e : edges)
    arcs.emplace_back(e->source, e->edge->target);
  const std::vector<std::uint32_t> component = strong_components(static_cast<std::uint32_t>(locations), arcs);
  std::set<const edge_entry*> cyclic;
  for (const edge_entry* e : edges)
    if (component[e->source] == component[e->edge->target])
      cyclic.insert(e);
  return cyclic;
}

/// Drops the edges that are on no cycle, or wait for a clock that each of their cycles resets.
void drop_slow_edges(edge_list& edges, std::size_t locations, const model::network& net) {
  std::set<zone::clock_id> awaited;
  for (const edge_entry* e : edges)
    awaited.merge(awaited_clocks(*e, net.code));
  for (const zone::clock_id clock : awaited) {
    edge_list keeping = edges;
    std::erase_if(keeping, [&](const edge_entry* e) { return resets(*e, clock, net); });
    const std::set<const edge_entry*> cyclic = on_cycles(keeping, locations);
    std::erase_if(edges, [&](const edge_entry* e) {
      return !cyclic.contains(e) && awaited_clocks(*e, net.code).contains(clock);
    });
  }
  const std::set<const edge_entry*> cyclic = on_cycles(edges, locations);
  std::erase_if(edges, [&](const edge_entry* e) { return !cyclic.contains(e); });
}

/// Drops the edges that receive on a channel on which none of the others sends.
void drop_idle_receivers(std::vector<edge_list>& by_process, const model::network& net) {
  std::set<std::int64_t> sent;
  for (const edge_list& edges : by_process)
    for (const edge_entry* e : edges) {
      if (e->edge->kind != action::send)
        continue;
      const model::interval channels = net.code.range_of(e->edge->channel);
      const std::int64_t last = std::min(channels.high, std::ssize(net.channels) - 1);
      for (std::int64_t channel = std::max<std::int64_t>(channels.low, 0); channel <= last; ++channel)
        sent.insert(channel);
    }
  for (edge_list& edges : by_process)
    std::erase_if(edges, [&](const edge_entry* e) {
      if (e->edge->kind != action::receive)
        return false;
      const model::interval channels = net.code.range_of(e->edge->channel);
      return sent.lower_bound(channels.low) == sent.upper_bound(channels.high);
    });
}

bool is_only_fixed(const condition& c) {
  return c.test == model::program::one && c.later_tests.empty() && c.varying.empty() && c.others.empty();
}

/// It needs no partner, and its guard asks nothing of the integers.
bool is_unconditional(const edge_entry& e, const model::network& net) {
  const bool broadcasts = e.edge->kind == action::send && e.channel && net.channels[*e.channel].broadcast;
  return (e.edge->kind == action::internal || broadcasts) && is_only_fixed(e.guard);
}

/// The guard holds whenever the clock of the invariant `x <= c` is at c.
bool holds_at(const conjunction& guard, const zone::constraint& deadline) {
  return std::ranges::all_of(guard, [&](const zone::constraint& c) {
    if (c.left == 0 && c.right == deadline.left)
      return zone::bound::at_most(-deadline.limit.value()) <= c.limit;
    return c.left == deadline.left && c.right == 0 && deadline.limit <= c.limit;
  });
}

bool has_way_out(const edge_index::location_entry& place, const model::network& net) {
  edge_list exits = place.active;
  std::erase_if(exits, [&](const edge_entry* e) { return !is_unconditional(*e, net); });
  if ((place.stops_time || place.committed) &&
      std::ranges::none_of(exits, [](const edge_entry* e) { return e->guard.fixed.empty(); }))
    return false;
  if (!is_only_fixed(place.invariant))
    return false;
  return std::ranges::all_of(place.invariant.fixed, [&](const zone::constraint& deadline) {
    const std::int64_t latest = deadline.limit.value();
    return deadline.right == 0 && latest >= 0 && deadline.limit == zone::bound::at_most(latest) &&
           std::ranges::any_of(exits,
                               [&](const edge_entry* e) { return holds_at(e->guard.fixed, deadline); });
  });
}

bool meets_target_invariant(const edge_entry& e, const edge_index::process_entry& owner,
                            const model::network& net) {
  const conjunction& before = owner.locations[e.source].invariant.fixed;
  return std::ranges::all_of(owner.locations[e.edge->target].invariant.fixed, [&](const zone::constraint& c) {
    return std::ranges::count(before, c) != 0 || resets(e, c.left, net);
  });
}

} // namespace

// The edges that a Zeno run takes infinitely often form cycles that take no time, and their receivers have
// senders among them. So there is no such run if discarding all other edges leaves none (after Tripakis,
// "Verifying progress in timed systems").
bool is_strongly_non_zeno(const edge_index& index) {
  if (!is_plain(index.net))
    return false;
  std::vector<edge_list> suspects;
  for (const edge_index::process_entry& p : index.processes) {
    edge_list& edges = suspects.emplace_back();
    for (const edge_entry& e : p.edges)
      edges.push_back(&e);
  }
  std::vector<edge_list> before;
  while (suspects != before) {
    before = suspects;
    for (std::size_t p = 0; p < suspects.size(); ++p)
      drop_slow_edges(suspects[p], index.processes[p].locations.size(), index.net);
    drop_idle_receivers(suspects, index.net);
  }
  return std::ranges::all_of(suspects, &edge_list::empty);
}

// The process that holds time up has an edge that it can take alone, and no invariant can forbid that edge
// or those of its receivers.
bool can_move_at_every_deadline(const edge_index& index) {
  if (!is_plain(index.net) || !index.urgent_senders.empty() || index.has_priorities)
    return false;
  for (const edge_index::process_entry& p : index.processes) {
    for (const edge_index::location_entry& place : p.locations)
      if (!has_way_out(place, index.net))
        return false;
    for (const edge_entry& e : p.edges)
      if (!meets_target_invariant(e, p, index.net))
        return false;
  }
  return true;
}

} // namespace tdmacheck::explore
