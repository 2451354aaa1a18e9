#include "model/simulator.hpp"

#include <algorithm>

namespace tdmacheck::model {
namespace {

constexpr std::int64_t max_time = std::int64_t{1} << 61;

} // namespace

std::int64_t simulator::scaled(std::int64_t value) const {
  if (value > max_time / scale_ || value < -max_time / scale_)
    throw input_error("a time passes the limit of {} units", max_time);
  return value * scale_;
}

const location& simulator::location_of(const state& s, process_id p) const {
  const process& automaton = net_.processes[p];
  return automaton.locations[static_cast<std::size_t>(s.memory[automaton.at])];
}

std::int64_t simulator::value(const state& s, term_id id) {
  if (const auto fixed = net_.code.constant(id))
    return *fixed;
  machine_.memory = s.memory;
  return machine_.value(id);
}

bool simulator::holds(const state& s, const formula& f) {
  const auto part_holds = [&](const formula& part) { return holds(s, part); };
  const auto clock = [&](term_id id) { return s.clocks[static_cast<std::size_t>(value(s, id))]; };
  switch (f.kind) {
  case formula::form::test: return value(s, f.test) != 0;
  case formula::form::atom:
    return clock(f.atom.left) - clock(f.atom.right) + (f.atom.strict ? 1 : 0) <=
           scaled(value(s, f.atom.limit));
  case formula::form::all: return std::ranges::all_of(f.parts, part_holds);
  case formula::form::any: return std::ranges::any_of(f.parts, part_holds);
  default: throw input_error("'deadlock' is not supported");
  }
}

bool simulator::meets_invariants(const state& s) {
  for (process_id p = 0; p < net_.processes.size(); ++p)
    if (!holds(s, location_of(s, p).invariant))
      return false;
  return true;
}

std::optional<simulator::state> simulator::start(std::span<const location_id> locations) {
  state s{net_.initial_memory, std::vector<std::int64_t>(net_.clocks() + 1)};
  if (locations.size() != net_.processes.size())
    return std::nullopt;
  for (process_id p = 0; p < locations.size(); ++p) {
    if (std::ranges::count(net_.processes[p].initial, locations[p]) == 0)
      return std::nullopt;
    s.memory[net_.processes[p].at] = locations[p];
  }
  return meets_invariants(s) ? std::optional(s) : std::nullopt;
}

template <class Visitor>
void simulator::for_each_outgoing(const state& s, process_id p, const Visitor& visit) {
  const process& automaton = net_.processes[p];
  for (edge_id k = 0; k < automaton.edges.size(); ++k)
    if (const edge& e = automaton.edges[k]; e.source == s.memory[automaton.at])
      visit(participant{p, k}, e);
}

void simulator::add_synchronisations(const state& s, participant sender, std::vector<transition>& out) {
  const std::int64_t on = value(s, edge_of(sender).channel);
  const bool broadcast = net_.channels[static_cast<std::size_t>(on)].broadcast;
  std::vector<transition> joined{{sender}};
  for (process_id p = 0; p < net_.processes.size(); ++p) {
    std::vector<transition> longer;
    for_each_outgoing(s, p, [&](participant receiver, const edge& e) {
      if (p == sender.process || e.kind != edge::action::receive ||
          !net_.code.range_of(e.channel).contains(on) || !holds(s, e.guard) || value(s, e.channel) != on)
        return;
      for (transition t : joined) {
        t.push_back(receiver);
        (broadcast ? longer : out).push_back(std::move(t));
      }
    });
    if (!longer.empty())
      joined = std::move(longer);
  }
  if (broadcast)
    out.insert(out.end(), joined.begin(), joined.end());
}

std::vector<simulator::transition> simulator::guarded(const state& s) {
  std::vector<transition> result;
  for (process_id p = 0; p < net_.processes.size(); ++p)
    for_each_outgoing(s, p, [&](participant who, const edge& e) {
      if (e.kind == edge::action::internal && holds(s, e.guard))
        result.push_back({who});
      else if (e.kind == edge::action::send && holds(s, e.guard))
        add_synchronisations(s, who, result);
    });
  return result;
}

bool simulator::is_urgent(const state& s) {
  std::vector<transition> urgent;
  for (process_id p = 0; p < net_.processes.size(); ++p) {
    if (location_of(s, p).urgent || location_of(s, p).committed)
      return true;
    for_each_outgoing(s, p, [&](participant who, const edge& e) {
      if (e.kind == edge::action::send &&
          net_.channels[static_cast<std::size_t>(net_.code.range_of(e.channel).low)].urgent &&
          holds(s, e.guard))
        add_synchronisations(s, who, urgent);
    });
  }
  return !urgent.empty();
}

std::optional<simulator::state> simulator::after_delay(const state& s, std::int64_t delay) {
  if (delay < 0 || (delay > 0 && is_urgent(s)))
    return std::nullopt;
  state later = s;
  for (std::size_t x = 1; x < later.clocks.size(); ++x) {
    if (delay > max_time - later.clocks[x])
      throw input_error("a time passes the limit of {} units", max_time);
    later.clocks[x] += delay;
  }
  return meets_invariants(later) ? std::optional(later) : std::nullopt;
}

std::optional<simulator::state> simulator::after(const state& s, const transition& taken) {
  machine_.commit();
  machine_.memory = s.memory;
  for (const participant& who : taken)
    machine_.run(edge_of(who).update);
  state next{machine_.memory, s.clocks};
  for (const clock_reset& reset : machine_.resets())
    next.clocks[reset.clock] = scaled(reset.value);
  for (const participant& who : taken)
    next.memory[net_.processes[who.process].at] = edge_of(who).target;
  for (std::size_t k = 0; k < next.memory.size(); ++k)
    if (net_.code.cells[k].kind == cell::role::local)
      next.memory[k] = net_.initial_memory[k];
  return meets_invariants(next) ? std::optional(next) : std::nullopt;
}

std::pair<int, int> simulator::priority_of(const state& s, const transition& t) {
  const edge& first = edge_of(t.front());
  int of_process = 0;
  for (const participant& who : t)
    of_process = std::max(of_process, net_.processes[who.process].priority);
  if (first.kind != edge::action::send)
    return {0, of_process};
  return {net_.channels[static_cast<std::size_t>(value(s, first.channel))].priority, of_process};
}

std::vector<simulator::transition> simulator::offered(const state& s) {
  std::vector<transition> result = guarded(s);
  const auto committed = [&](participant who) { return location_of(s, who.process).committed; };
  for (process_id p = 0; p < net_.processes.size(); ++p)
    if (location_of(s, p).committed)
      std::erase_if(result, [&](const transition& t) { return std::ranges::none_of(t, committed); });
  if (result.empty())
    return result;

  const auto rank = [&](const transition& t) { return priority_of(s, t); };
  const auto possible = [&](const transition& t) {
    try {
      return after(s, t).has_value();
    } catch (const fault&) {
      return true;
    }
  };
  std::pair<int, int> highest = rank(*std::ranges::min_element(result, {}, rank));
  for (const transition& t : result)
    if (rank(t) > highest && possible(t))
      highest = rank(t);
  std::erase_if(result, [&](const transition& t) { return rank(t) < highest; });
  return result;
}

} // namespace tdmacheck::model
