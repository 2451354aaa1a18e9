#include "explore/abstraction.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tdmacheck::explore {
namespace {

using model::formula;
using zone::clock_id;
constexpr std::int64_t none = zone::lu_bounds::none;

std::int64_t magnitude(model::interval range) {
  const std::int64_t most = zone::bound::largest_value / 4;
  if (range.low < -most || range.high > most)
    throw input_error("a clock is compared with, or set to, a value that may pass the limit of {}", most);
  return std::max(-range.low, range.high);
}

/// Whether it may take the failure of a clock test for the evaluation to reach a fault.
bool faults_where_false(const formula& f) {
  return f.defers_faults &&
         (f.kind == formula::form::any || std::ranges::any_of(f.parts, faults_where_false));
}

} // namespace

abstraction::abstraction(const model::network& net, std::span<const formula> observed, precision wanted)
    : net_(net), values_(net), precision_(wanted), everywhere_{std::vector(net.clocks() + 1, none),
                                                               std::vector(net.clocks() + 1, none)} {
  const bool priorities = std::ranges::any_of(net.channels, [](const auto& c) { return c.priority != 0; }) ||
                          std::ranges::any_of(net.processes, [](const auto& p) { return p.priority != 0; });
  if (priorities ||
      (wanted != precision::superset && std::ranges::any_of(observed, &formula::mentions_deadlock)) ||
      (net.watcher && net.watcher->kind == model::observer::form::never))
    precision_ = std::max(precision_, precision::bisimulation);
  largest_reset_ = magnitude(values_.reset_values());
  largest_ = largest_reset_;

  std::vector<clock_bound> always;
  for (const formula& f : observed)
    collect(f, false, always);
  for (const clock_bound& b : always) {
    everywhere_.lower[b.clock] = std::max(everywhere_.lower[b.clock], b.lower);
    everywhere_.upper[b.clock] = std::max(everywhere_.upper[b.clock], b.upper);
  }
  for (const model::process& automaton : net.processes)
    analyse(automaton);
  std::ranges::sort(diagonals_);
  diagonals_.erase(std::unique(diagonals_.begin(), diagonals_.end()), diagonals_.end());
}

void abstraction::add_diagonal(const model::clock_atom& atom) {
  constexpr std::size_t max_diagonals = 100'000;
  const model::interval lefts = net_.code.range_of(atom.left);
  const model::interval rights = net_.code.range_of(atom.right);
  const model::value_set values = values_.values_of(atom.limit);
  const model::interval limits = values.range;
  // Resetting one of the clocks turns the difference into a bound on the other.
  const std::int64_t reach = magnitude(limits) + largest_reset_;
  largest_ = std::max(largest_, reach);
  for (auto x = static_cast<clock_id>(lefts.low); x <= lefts.high; ++x)
    for (auto y = static_cast<clock_id>(rights.low); y <= rights.high; ++y) {
      for (const clock_id clock : {x, y}) {
        everywhere_.lower[clock] = std::max(everywhere_.lower[clock], reach);
        everywhere_.upper[clock] = std::max(everywhere_.upper[clock], reach);
      }
      for (std::int64_t limit = limits.low; x != y && limit <= limits.high; ++limit) {
        if (!values.listed.empty())
          limit = *std::ranges::lower_bound(values.listed, limit);
        const zone::constraint c{x, y, zone::bound::of(limit, atom.strict)};
        diagonals_.push_back(x < y ? c : c.complement());
        if (diagonals_.size() > max_diagonals)
          throw input_error("clock differences are compared with more than the limit of {} values; give the "
                            "integers in them tighter ranges",
                            max_diagonals);
      }
    }
}

void abstraction::collect(const formula& f, bool both_ways, std::vector<clock_bound>& out) {
  both_ways |= precision_ > precision::simulation || faults_where_false(f);
  f.for_each_leaf([&](const formula& leaf) {
    if (leaf.kind != formula::form::atom)
      return;
    const model::clock_atom& atom = leaf.atom;
    const model::interval limits = values_.values_of(atom.limit).range;
    largest_ = std::max(largest_, magnitude(limits));
    const bool from_above = atom.right == model::program::zero;
    if (is_exact())
      return;
    if (!from_above && atom.left != model::program::zero)
      return add_diagonal(atom);
    const std::int64_t value = std::max<std::int64_t>(from_above ? limits.high : -limits.low, 0);
    const model::interval clocks = net_.code.range_of(from_above ? atom.left : atom.right);
    for (auto x = static_cast<clock_id>(clocks.low); x <= clocks.high; ++x)
      out.push_back({x, both_ways || !from_above ? value : none, both_ways || from_above ? value : none});
  });
}

void abstraction::analyse(const model::process& automaton) {
  const std::size_t locations = automaton.locations.size();
  std::vector<std::vector<clock_bound>> own(locations);
  std::vector<std::vector<std::pair<model::location_id, std::set<clock_id>>>> incoming(locations);
  for (std::size_t l = 0; l < locations; ++l)
    collect(automaton.locations[l].invariant, false, own[l]);
  for (const model::edge& e : automaton.edges) {
    // A broadcast also goes ahead without a receiver whose guard fails.
    const bool negated = e.kind == model::edge::action::receive &&
                         net_.channels[static_cast<std::size_t>(net_.code.range_of(e.channel).low)].broadcast;
    collect(e.guard, negated, own[e.source]);
    if (e.source != e.target)
      incoming[e.target].emplace_back(e.source, net_.code.certain_resets(e.update));
  }

  std::vector<std::map<clock_id, clock_bound>> known(locations);
  std::vector<std::pair<std::size_t, clock_bound>> pending;
  for (std::size_t l = 0; l < locations; ++l)
    for (const clock_bound& b : own[l])
      pending.emplace_back(l, b);
  if (pending.empty())
    return;
  // The largest first, so that each location is raised only a few times.
  std::ranges::sort(pending, {},
                    [](const auto& entry) { return std::max(entry.second.lower, entry.second.upper); });
  while (!pending.empty()) {
    const auto [l, b] = pending.back();
    pending.pop_back();
    clock_bound& current = known[l].try_emplace(b.clock, clock_bound{b.clock, none, none}).first->second;
    if (b.lower <= current.lower && b.upper <= current.upper)
      continue;
    current = {b.clock, std::max(b.lower, current.lower), std::max(b.upper, current.upper)};
    for (const auto& [source, resets] : incoming[l])
      if (!resets.contains(b.clock))
        pending.emplace_back(source, current);
  }

  process_bounds& result = processes_.emplace_back(process_bounds{automaton.at, {}});
  for (const auto& at_location : known) {
    std::vector<clock_bound>& list = result.by_location.emplace_back();
    for (const auto& entry : at_location)
      list.push_back(entry.second);
  }
}

void abstraction::bounds_in(const model::machine& state, zone::lu_bounds& out) const {
  out = everywhere_;
  for (const process_bounds& p : processes_)
    for (const clock_bound& b : p.by_location[static_cast<std::size_t>(state.memory[p.at])]) {
      out.lower[b.clock] = std::max(out.lower[b.clock], b.lower);
      out.upper[b.clock] = std::max(out.upper[b.clock], b.upper);
    }
}

} // namespace tdmacheck::explore
