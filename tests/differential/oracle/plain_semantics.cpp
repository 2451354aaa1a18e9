#include "differential/oracle/plain_semantics.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tdmacheck::test::plain {

semantics::semantics(const network& net, int ticks_per_unit) : net_(net), run_(ticks_per_unit) {
  const scope globals = run_.declare(net.declarations, nullptr, std::nullopt);
  query_names_ = globals;
  for (std::size_t p = 0; p < net.processes.size(); ++p) {
    const process& instance = net.processes[p];
    const automaton& a = net.automata.at(instance.automaton);
    const scope names = run_.instantiate(a, instance.arguments, globals);
    process_names_.push_back(names);
    query_names_ = std::make_shared<const binding>(
        binding{.name = instance.name, .outer = query_names_, .at = {.address = p}, .members = names});
    for (const edge& e : a.edges)
      add_moves(p, e, names, 0);
  }
  initial_ = run_.now;
  initial_.locations.resize(net.processes.size());
}

void semantics::add_moves(std::size_t process, const edge& e, const scope& names, std::size_t selected) {
  if (selected == e.selects.size()) {
    if (e.branches.empty())
      moves_.push_back({.process = process, .along = &e, .last = &e, .names = names});
    for (const edge& branch : e.branches)
      moves_.push_back({.process = process, .along = &e, .last = &branch, .names = names});
    return;
  }
  for (int digit = 0; digit < digits; ++digit)
    add_moves(process, e, interpreter::fix(e.selects[selected], digit, names, construct::select_shadows),
              selected + 1);
}

const location& semantics::location_of(const state& s, std::size_t process) const {
  return net_.automata[net_.processes[process].automaton].locations.at(s.locations[process]);
}

int semantics::value_of(const expression& e, const state& s, bool deadlocked) {
  run_.now = s;
  run_.deadlocked = deadlocked;
  return run_.evaluate(e, query_names_);
}

bool semantics::meets_invariants(const state& s) {
  run_.now = s;
  for (std::size_t p = 0; p < net_.processes.size(); ++p) {
    const std::optional<expression>& invariant = location_of(s, p).invariant;
    if (invariant && run_.evaluate(*invariant, process_names_[p]) == 0)
      return false;
  }
  return true;
}

std::vector<semantics::move> semantics::enabled_moves(const state& s, bool only_urgent) {
  run_.now = s;
  std::vector<move> enabled;
  for (const move& m : moves_) {
    const edge& e = *m.along;
    const std::optional<synchronisation>& sync = m.last->sync;
    if (e.source != s.locations[m.process] || (only_urgent && !(sync && sync->channel == 'u')) ||
        run_.evaluate(e.guard, m.names) == 0)
      continue;
    enabled.push_back(m);
    if (sync && sync->index)
      enabled.back().index = run_.evaluate(*sync->index, m.names);
  }
  return enabled;
}

std::vector<semantics::transition> semantics::combine(const std::vector<move>& enabled) const {
  std::vector<transition> all;
  for (const move& first : enabled) {
    const std::optional<synchronisation>& sync = first.last->sync;
    if (!sync)
      all.push_back({first});
    if (!sync || !sync->sends)
      continue;
    std::map<std::size_t, std::vector<move>> receivers;
    for (const move& other : enabled) {
      const std::optional<synchronisation>& heard = other.last->sync;
      if (other.process != first.process && heard && !heard->sends && heard->channel == sync->channel &&
          other.index == first.index)
        receivers[other.process].push_back(other);
    }
    if (sync->channel != 'b') {
      for (const auto& [process, choices] : receivers)
        for (const move& receiver : choices)
          all.push_back({first, receiver});
      continue;
    }
    // Each process that can receive a broadcast does, by one of its edges, in the order of the system line.
    std::vector<transition> joined{{first}};
    for (const auto& [process, choices] : receivers)
      for (const transition& shorter : std::exchange(joined, {}))
        for (const move& receiver : choices)
          joined.emplace_back(shorter).push_back(receiver);
    all.insert(all.end(), joined.begin(), joined.end());
  }
  return all;
}

bool semantics::is_urgent(const state& s) {
  for (std::size_t p = 0; p < net_.processes.size(); ++p)
    if (location_of(s, p).urgent || location_of(s, p).committed)
      return true;
  if (combine(enabled_moves(s, true)).empty())
    return false;
  run_.note(construct::urgent_synchronisation);
  return true;
}

bool semantics::respects_commitment(const state& s, const transition& t) const {
  for (const move& m : t)
    if (location_of(s, m.process).committed)
      return true;
  for (std::size_t p = 0; p < net_.processes.size(); ++p)
    if (location_of(s, p).committed)
      return false;
  return true;
}

std::pair<std::ptrdiff_t, std::size_t> semantics::priority_of(const transition& t) const {
  const std::optional<synchronisation>& sync = t[0].last->sync;
  std::string listed_as = "default";
  if (sync && sync->channel != 'u')
    listed_as = sync->channel;
  std::size_t of_process = 0;
  if (net_.process_priorities)
    of_process = std::ranges::max(t, {}, &move::process).process;
  return {std::ranges::find(net_.channel_priorities, listed_as) - net_.channel_priorities.begin(),
          of_process};
}

semantics::step semantics::take(const state& from, const transition& t) {
  if (t.size() > 1 && t[0].last->sync->channel == 'b')
    run_.note(construct::broadcast_reception);
  else if (t.size() > 1)
    run_.note(construct::binary_synchronisation);
  run_.now = from;
  std::set<std::size_t> movers;
  for (const move& m : t) {
    for (const expression& update : m.along->updates)
      run_.evaluate(update, m.names);
    if (m.last != m.along) {
      if (m.last->sync)
        run_.note(construct::synchronisation_after_branchpoint);
      for (const expression& update : m.last->updates)
        run_.evaluate(update, m.names);
    }
    run_.now.locations[m.process] = m.last->target;
    movers.insert(m.process);
  }
  return {.target = run_.now, .movers = std::move(movers)};
}

std::vector<semantics::step> semantics::steps(const state& from) {
  // A transition that breaks an invariant does not exist, so it blocks none of a lower priority.
  std::map<std::pair<std::ptrdiff_t, std::size_t>, std::vector<step>> by_priority;
  for (const transition& t : combine(enabled_moves(from, false))) {
    if (!respects_commitment(from, t))
      run_.note(construct::blocked_by_commitment);
    else if (step taken = take(from, t); meets_invariants(taken.target))
      by_priority[priority_of(t)].push_back(std::move(taken));
  }
  if (by_priority.empty())
    return {};
  if (by_priority.size() > 1)
    run_.note(construct::blocked_by_priority);
  return std::move(by_priority.rbegin()->second);
}

} // namespace tdmacheck::test::plain
