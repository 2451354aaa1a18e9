#include "explore/reduce/abstraction.hpp"

#include "model/clocks.hpp"
#include "model/footprint.hpp"

#include <algorithm>
#include <cassert>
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

/// Whether something depends on a transition being impossible, which a simulation does not preserve.
bool needs_bisimulation(const model::network& net, std::span<const formula> observed, precision wanted) {
  const bool shows_deadlock =
      wanted != precision::superset && std::ranges::any_of(observed, &formula::mentions_deadlock);
  const bool has_never_claim = net.watcher && net.watcher->kind == model::observer::form::never;
  return net.has_priorities() || shows_deadlock || has_never_claim;
}

struct incoming_edge {
  model::location_id source;
  std::set<clock_id> resets;
};

/// By location, the edges that lead there from another.
std::vector<std::vector<incoming_edge>> incoming_edges(const model::process& automaton,
                                                       const model::program& code) {
  std::vector<std::vector<incoming_edge>> incoming(automaton.locations.size());
  for (const model::edge& e : automaton.edges)
    if (e.source != e.target)
      incoming[e.target].push_back({.source = e.source, .resets = model::certain_resets(e, code)});
  return incoming;
}

} // namespace

void abstraction::raise(zone::lu_bounds& bounds, const clock_bound& least) {
  assert(least.clock < bounds.lower.size());
  bounds.lower[least.clock] = std::max(bounds.lower[least.clock], least.lower);
  bounds.upper[least.clock] = std::max(bounds.upper[least.clock], least.upper);
}

abstraction::abstraction(const model::network& net, std::span<const formula> observed, precision wanted)
    : net_(net), values_(net), precision_(wanted), everywhere_{.lower = std::vector(net.clocks() + 1, none),
                                                               .upper = std::vector(net.clocks() + 1, none)} {
  if (wanted > precision::simulation)
    model::refuse_stopwatches(net, "an analysis that needs exact zones");
  if (needs_bisimulation(net, observed, wanted))
    precision_ = std::max(precision_, precision::bisimulation);
  largest_reset_ = magnitude(values_.reset_values());
  largest_ = largest_reset_;

  for (const formula& f : observed)
    for_each_clock_test(f, net,
                        [&](const formula& test, std::optional<place> where) { observe(test, where); });
  for (const model::process& automaton : net.processes)
    analyse(automaton);
  std::ranges::sort(diagonals_);
  diagonals_.erase(std::unique(diagonals_.begin(), diagonals_.end()), diagonals_.end());
  bound_copied_clocks();
}

void abstraction::observe(const formula& f, std::optional<place> where) {
  std::vector<clock_bound> bounds;
  collect(f, false, bounds);
  for (const clock_bound& b : bounds)
    if (where)
      observed_at_[*where].push_back(b);
    else
      raise(everywhere_, b);
}

// After x = y + c, the value of y meets what x is compared with, less c. Any process may do the comparing, so
// y keeps the largest bounds of x in all locations.
void abstraction::bound_copied_clocks() {
  const model::clock_copies copies(net_);
  for (const zone::constraint& c : diagonals_)
    copies.refuse_difference(c.left, c.right);
  zone::lu_bounds anywhere = everywhere_;
  for (const process_bounds& p : processes_)
    for (const std::vector<clock_bound>& at_location : p.by_location)
      for (const clock_bound& b : at_location)
        raise(anywhere, b);
  copies.raise_sources(everywhere_.lower, anywhere.lower);
  copies.raise_sources(everywhere_.upper, anywhere.upper);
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
      for (const clock_id clock : {x, y})
        raise(everywhere_, {.clock = clock, .lower = reach, .upper = reach});
      for (std::int64_t limit = limits.low; x != y && limit <= limits.high; ++limit) {
        if (!values.listed.empty())
          limit = *std::ranges::lower_bound(values.listed, limit);
        const zone::constraint c{x, y, zone::bound::of(limit, atom.strict)};
        // A constraint and its complement split zones alike, so only one form is kept.
        diagonals_.push_back(std::min(c, c.complement()));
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
    if (!from_above && atom.left != model::program::zero) {
      add_diagonal(atom);
      return;
    }
    // The atom is either x - 0 <= limit or 0 - x <= limit.
    model::term_id clock = atom.right;
    std::int64_t constant = -limits.low;
    if (from_above) {
      clock = atom.left;
      constant = limits.high;
    }
    constant = std::max<std::int64_t>(constant, 0);
    const model::interval clocks = net_.code.range_of(clock);
    for (auto x = static_cast<clock_id>(clocks.low); x <= clocks.high; ++x) {
      clock_bound& added = out.emplace_back(clock_bound{.clock = x});
      if (both_ways || !from_above)
        added.lower = constant;
      if (both_ways || from_above)
        added.upper = constant;
    }
  });
}

std::vector<std::vector<abstraction::clock_bound>>
abstraction::local_bounds(const model::process& automaton) {
  std::vector<std::vector<clock_bound>> own(automaton.locations.size());
  for (std::size_t l = 0; l < own.size(); ++l) {
    if (const auto observed =
            observed_at_.find({.at = automaton.at, .location = static_cast<std::int64_t>(l)});
        observed != observed_at_.end())
      own[l] = observed->second;
    collect(automaton.locations[l].invariant, false, own[l]);
  }
  for (const model::edge& e : automaton.edges) {
    // A broadcast also goes ahead without a receiver whose guard fails.
    const bool negated = e.kind == model::edge::action::receive &&
                         net_.channels[static_cast<std::size_t>(net_.code.range_of(e.channel).low)].broadcast;
    collect(e.guard, negated, own[e.source]);
  }
  return own;
}

// A bound flows backwards along each edge that may leave its clock alone, until nothing rises any more.
void abstraction::analyse(const model::process& automaton) {
  const std::size_t locations = automaton.locations.size();
  const std::vector<std::vector<clock_bound>> own = local_bounds(automaton);
  const std::vector<std::vector<incoming_edge>> incoming = incoming_edges(automaton, net_.code);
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
    clock_bound& current = known[l].try_emplace(b.clock, clock_bound{.clock = b.clock}).first->second;
    if (b.lower <= current.lower && b.upper <= current.upper)
      continue;
    current.lower = std::max(current.lower, b.lower);
    current.upper = std::max(current.upper, b.upper);
    for (const auto& [source, resets] : incoming[l])
      if (!resets.contains(b.clock))
        pending.emplace_back(source, current);
  }

  process_bounds& result = processes_.emplace_back(process_bounds{.at = automaton.at, .by_location = {}});
  for (const auto& at_location : known) {
    std::vector<clock_bound>& list = result.by_location.emplace_back();
    for (const auto& entry : at_location)
      list.push_back(entry.second);
  }
}

void abstraction::bounds_in(const model::machine& state, zone::lu_bounds& out) const {
  out = everywhere_;
  for (const process_bounds& p : processes_)
    for (const clock_bound& b : p.by_location[static_cast<std::size_t>(state.memory[p.at])])
      raise(out, b);
}

} // namespace tdmacheck::explore
