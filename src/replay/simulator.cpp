#include "replay/simulator.hpp"

#include "model/clocks.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::replay {
namespace {

/// Leaves room in 64 bits to double a time, and to add two.
constexpr std::int64_t max_time = std::int64_t{1} << 61;

std::int64_t advanced(std::int64_t clock, std::int64_t by) {
  if (by > max_time - clock)
    throw input_error("a time passes the limit of {} units", max_time);
  return clock + by;
}

/// Appends to `out` each of the `transitions`, with `who` joining in.
void add_extended(std::vector<simulator::transition>& out,
                  const std::vector<simulator::transition>& transitions, model::participant who) {
  assert(&out != &transitions);
  for (const simulator::transition& shorter : transitions) {
    out.push_back(shorter);
    out.back().push_back(who);
  }
}

} // namespace

simulator::simulator(const model::network& net, std::int64_t scale)
    : net_(net), scale_(scale), has_stopwatches_(model::has_stopwatches(net)), machine_(net.code, {}) {
  assert(scale > 0);
  std::vector<std::vector<std::vector<model::edge_id>>> outgoing;
  for (const model::process& automaton : net.processes) {
    outgoing.emplace_back(automaton.locations.size());
    for (model::edge_id k = 0; k < automaton.edges.size(); ++k)
      outgoing.back()[automaton.edges[k].source].push_back(k);
  }
  outgoing_ = std::make_shared<decltype(outgoing)>(std::move(outgoing));
}

std::int64_t simulator::scaled(std::int64_t value) const {
  if (value > max_time / scale_ || value < -max_time / scale_)
    throw input_error("a time passes the limit of {} units", max_time);
  return value * scale_;
}

const model::location& simulator::location_of(const state& s, model::process_id p) const {
  const model::process& automaton = net_.processes[p];
  return automaton.locations[static_cast<std::size_t>(s.memory[automaton.at])];
}

std::int64_t simulator::value(const state& s, model::term_id id) {
  if (const auto fixed = net_.code.constant(id))
    return *fixed;
  machine_.memory = s.memory;
  return machine_.value(id);
}

bool simulator::holds(const state& s, const model::formula& f) {
  const auto part_holds = [&](const model::formula& part) { return holds(s, part); };
  const auto clock = [&](model::term_id id) { return s.clocks[static_cast<std::size_t>(value(s, id))]; };
  switch (f.kind) {
  case model::formula::form::test: return value(s, f.test) != 0;
  case model::formula::form::atom: {
    const std::int64_t difference = clock(f.atom.left) - clock(f.atom.right);
    const std::int64_t limit = scaled(value(s, f.atom.limit));
    return difference < limit || (difference == limit && !f.atom.strict);
  }
  case model::formula::form::all: return std::ranges::all_of(f.parts, part_holds);
  case model::formula::form::any: return std::ranges::any_of(f.parts, part_holds);
  default: return is_deadlocked(s) == (f.kind == model::formula::form::deadlock);
  }
}

/// As `holds`, but a leaf that faults makes the junction that it stands in true.
bool simulator::may_hold(const state& s, const model::formula& f) try {
  const auto part_may_hold = [&](const model::formula& part) {
    if (part.parts.empty())
      return holds(s, part);
    return may_hold(s, part);
  };
  if (f.kind == model::formula::form::all)
    return std::ranges::all_of(f.parts, part_may_hold);
  return std::ranges::any_of(f.parts, part_may_hold);
} catch (const model::fault&) {
  return true;
}

bool simulator::meets_invariants(const state& s) {
  // A fault behind a clock test does not count at a valuation that the invariants rule out in any case.
  std::vector<const model::formula*> deferred;
  for (model::process_id p = 0; p < net_.processes.size(); ++p) {
    const model::formula& invariant = location_of(s, p).invariant;
    if (invariant.defers_faults) {
      if (!may_hold(s, invariant))
        return false;
      deferred.push_back(&invariant);
    } else if (!holds(s, invariant)) {
      return false;
    }
  }
  return std::ranges::all_of(deferred, [&](const model::formula* invariant) { return holds(s, *invariant); });
}

std::optional<simulator::state> simulator::start(std::span<const model::location_id> locations) {
  state s{.memory = net_.initial_memory, .clocks = std::vector<std::int64_t>(net_.clocks() + 1)};
  if (locations.size() != net_.processes.size())
    return std::nullopt;
  for (model::process_id p = 0; p < locations.size(); ++p) {
    if (std::ranges::count(net_.processes[p].initial, locations[p]) == 0)
      return std::nullopt;
    s.memory[net_.processes[p].at] = locations[p];
  }
  if (!meets_invariants(s))
    return std::nullopt;
  return s;
}

template <class Visitor>
void simulator::for_each_outgoing(const state& s, model::process_id p, const Visitor& visit) {
  const model::process& automaton = net_.processes[p];
  for (const model::edge_id k : (*outgoing_)[p][static_cast<std::size_t>(s.memory[automaton.at])])
    visit(model::participant{.process = p, .edge = k}, automaton.edges[k]);
}

/// A handshake takes any one receiver. A broadcast takes one from each process that has any, in all
/// combinations.
void simulator::add_synchronisations(const state& s, model::participant sender,
                                     std::vector<transition>& out) {
  const std::int64_t on = value(s, edge_of(sender).channel);
  const bool broadcast = net_.channels[static_cast<std::size_t>(on)].broadcast;
  std::vector<transition> joined{{sender}};
  for (model::process_id p = 0; p < net_.actors(); ++p) {
    std::vector<transition> longer;
    for_each_outgoing(s, p, [&](model::participant receiver, const model::edge& e) {
      if (p == sender.process || e.kind != model::edge::action::receive ||
          !net_.code.range_of(e.channel).contains(on) || !holds(s, e.guard) || value(s, e.channel) != on)
        return;
      if (broadcast)
        add_extended(longer, joined, receiver);
      else
        add_extended(out, joined, receiver);
    });
    if (!longer.empty())
      joined = std::move(longer);
  }
  if (broadcast)
    out.insert(out.end(), joined.begin(), joined.end());
}

void simulator::add_joint(const state& s, std::span<const model::vector_part> parts,
                          std::vector<transition>& out) {
  std::vector<transition> joined(1);
  for (const model::vector_part& part : parts) {
    std::vector<transition> longer;
    for_each_outgoing(s, part.process, [&](model::participant who, const model::edge& e) {
      if (e.kind == model::edge::action::joint && e.event == part.event && holds(s, e.guard))
        add_extended(longer, joined, who);
    });
    if (longer.empty() && !part.weak)
      return;
    if (!longer.empty())
      joined = std::move(longer);
  }
  if (!joined[0].empty())
    out.insert(out.end(), joined.begin(), joined.end());
}

std::vector<simulator::transition> simulator::guarded(const state& s) {
  std::vector<transition> result;
  for (const std::vector<model::vector_part>& parts : net_.vectors)
    add_joint(s, parts, result);
  bool committed = false;
  for (model::process_id p = 0; p < net_.processes.size(); ++p)
    committed |= location_of(s, p).committed;
  for (model::process_id p = 0; p < net_.actors(); ++p)
    for_each_outgoing(s, p, [&](model::participant who, const model::edge& e) {
      if (e.kind == model::edge::action::internal && (!committed || location_of(s, p).committed) &&
          holds(s, e.guard))
        result.push_back({who});
      else if (e.kind == model::edge::action::send && holds(s, e.guard))
        add_synchronisations(s, who, result);
    });
  return result;
}

bool simulator::is_urgent(const state& s) {
  std::vector<transition> urgent;
  for (model::process_id p = 0; p < net_.actors(); ++p) {
    if (location_of(s, p).urgent || location_of(s, p).committed)
      return true;
    for_each_outgoing(s, p, [&](model::participant who, const model::edge& e) {
      if (e.kind == model::edge::action::send &&
          net_.channels[static_cast<std::size_t>(net_.code.range_of(e.channel).low)].urgent &&
          holds(s, e.guard))
        add_synchronisations(s, who, urgent);
    });
  }
  return !urgent.empty();
}

std::vector<std::uint32_t> simulator::stopped_clocks(const state& s) {
  if (!has_stopwatches_)
    return {};
  machine_.memory = s.memory;
  return model::stopped_clocks(net_, machine_);
}

std::optional<simulator::state> simulator::after_delay(const state& s, std::int64_t delay) {
  if (delay < 0 || (delay > 0 && is_urgent(s)))
    return std::nullopt;
  state later = s;
  if (delay > 0) {
    const std::vector<std::uint32_t> stopped = stopped_clocks(s);
    for (std::uint32_t x = 1; x < later.clocks.size(); ++x)
      if (!std::ranges::binary_search(stopped, x))
        later.clocks[x] = advanced(later.clocks[x], delay);
  }
  if (!meets_invariants(later))
    return std::nullopt;
  return later;
}

simulator::state simulator::unchecked_after(const state& s, const transition& taken) {
  machine_.commit();
  machine_.memory = s.memory;
  for (const model::participant& who : taken)
    machine_.run(edge_of(who).update);
  state next{.memory = machine_.memory, .clocks = s.clocks};
  for (const model::clock_reset& reset : machine_.resets())
    next.clocks[reset.clock] = advanced(next.clocks[reset.source], scaled(reset.value));
  for (const model::participant& who : taken)
    next.memory[net_.processes[who.process].at] = edge_of(who).target;
  for (std::size_t k = 0; k < next.memory.size(); ++k)
    if (net_.code.cells[k].kind == model::cell::role::local)
      next.memory[k] = net_.initial_memory[k];
  return next;
}

std::optional<simulator::state> simulator::after(const state& s, const transition& taken) {
  state next = unchecked_after(s, taken);
  if (!meets_invariants(next))
    return std::nullopt;
  return next;
}

bool simulator::is_possible(const state& s, const transition& t) try {
  return after(s, t).has_value();
} catch (const model::fault&) {
  return true;
}

std::pair<int, int> simulator::priority_of(const state& s, const transition& t) {
  const model::edge& first = edge_of(t.front());
  int of_process = 0;
  for (const model::participant& who : t)
    of_process = std::max(of_process, net_.processes[who.process].priority);
  if (first.kind != model::edge::action::send)
    return {0, of_process};
  return {net_.channels[static_cast<std::size_t>(value(s, first.channel))].priority, of_process};
}

/// What commitment and priorities leave of the guarded transitions. Only one that can be completed outranks
/// others.
std::vector<simulator::transition> simulator::unobserved(const state& s) {
  std::vector<transition> result = guarded(s);
  const auto committed = [&](model::participant who) { return location_of(s, who.process).committed; };
  for (model::process_id p = 0; p < net_.processes.size(); ++p)
    if (location_of(s, p).committed)
      std::erase_if(result, [&](const transition& t) { return std::ranges::none_of(t, committed); });
  if (result.empty())
    return result;

  const auto rank = [&](const transition& t) { return priority_of(s, t); };
  std::pair<int, int> highest = rank(*std::ranges::min_element(result, {}, rank));
  for (const transition& t : result)
    if (rank(t) > highest && is_possible(s, t))
      highest = rank(t);
  std::erase_if(result, [&](const transition& t) { return rank(t) < highest; });
  return result;
}

std::vector<simulator::transition> simulator::observed(const state& s,
                                                       const std::vector<transition>& system) {
  const bool never = net_.watcher->kind == model::observer::form::never;
  // A never claim follows the state, and a trace assertion the channel.
  const auto follows = [&](const model::edge& e, const transition& t) {
    if (never)
      return holds(s, e.guard);
    const model::edge& first = edge_of(t.front());
    return first.kind == model::edge::action::send && value(s, first.channel) == value(s, e.channel);
  };
  std::vector<transition> result;
  for (const transition& t : system) {
    const std::size_t before = result.size();
    for_each_outgoing(s, net_.watcher->process, [&](model::participant who, const model::edge& e) {
      if (follows(e, t))
        add_extended(result, {t}, who);
    });
    if (!never && result.size() == before)
      result.push_back(t);
  }
  return result;
}

std::vector<simulator::transition> simulator::offered(const state& s) {
  std::vector<transition> system = unobserved(s);
  if (!net_.watcher)
    return system;
  if (net_.watcher->kind == model::observer::form::never && is_deadlocked(s))
    system.emplace_back(); // The system stutters, and the claim moves alone.
  return observed(s, system);
}

bool simulator::can_move(const state& s, model::process_id p) {
  return std::ranges::any_of(unobserved(s), [&](const transition& t) {
    return std::ranges::count(t, p, &model::participant::process) != 0 && is_possible(s, t);
  });
}

void simulator::add_moments(const state& s, const model::formula& f, std::int64_t offset,
                            std::set<std::int64_t>& out) {
  f.for_each_leaf([&](const model::formula& leaf) {
    const bool from_above = leaf.atom.right == model::program::zero;
    if (leaf.kind != model::formula::form::atom || (!from_above && leaf.atom.left != model::program::zero))
      return;
    try {
      const std::int64_t limit = scaled(value(s, leaf.atom.limit));
      const auto clock = [&](model::term_id id) { return s.clocks[static_cast<std::size_t>(value(s, id))]; };
      std::int64_t delay = offset;
      if (from_above) // x - 0 <= limit
        delay += limit - clock(leaf.atom.left);
      else // 0 - x <= limit
        delay += -limit - clock(leaf.atom.right);
      for (const std::int64_t near : {delay - 1, delay, delay + 1})
        if (near >= 0)
          out.insert(near);
    } catch (const model::fault&) {
      // An integer test may protect the atom; if not, evaluating the formula faults too.
    }
  });
}

// Time is dense, but truth changes only where a clock meets a bound. So these delays, each with its
// neighbours, stand for all.
std::vector<std::int64_t> simulator::moments(const state& s, const model::formula& watched) {
  if (has_stopwatches_)
    model::refuse_stopwatches(net_, "a trace of a deadlock or of liveness");
  std::set<std::int64_t> delays{0, 1};
  add_moments(s, watched, 0, delays);
  for (model::process_id p = 0; p < net_.actors(); ++p) {
    add_moments(s, location_of(s, p).invariant, 0, delays);
    for_each_outgoing(s, p,
                      [&](model::participant, const model::edge& e) { add_moments(s, e.guard, 0, delays); });
  }
  // The invariants after a transition restrict it too.
  for (const std::int64_t delay : std::vector(delays.begin(), delays.end()))
    if (const std::optional<state> later = after_delay(s, delay))
      for (const transition& t : guarded(*later))
        try {
          const state next = unchecked_after(*later, t);
          for (model::process_id p = 0; p < net_.actors(); ++p)
            add_moments(next, location_of(next, p).invariant, delay, delays);
        } catch (const model::fault&) {
          // Such a transition has no target.
        }
  return {delays.begin(), delays.end()};
}

bool simulator::is_deadlocked(const state& s) {
  // Halving the unit of time puts a whole number between any two moments of a clock.
  simulator finer = *this;
  finer.scale_ *= 2;
  state now = s;
  for (std::int64_t& clock : now.clocks)
    clock *= 2;
  return std::ranges::none_of(finer.moments(now), [&](std::int64_t delay) {
    const std::optional<state> later = finer.after_delay(now, delay);
    return later && std::ranges::any_of(finer.unobserved(*later),
                                        [&](const transition& t) { return finer.is_possible(*later, t); });
  });
}

bool simulator::can_wait_forever(const state& s) { return after_delay(s, moments(s).back()).has_value(); }

} // namespace tdmacheck::replay
