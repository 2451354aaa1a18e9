#include "differential/oracle/plain_explorer.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/strong_components.hpp>

#include <algorithm>

namespace tdmacheck::test::plain {
namespace {

using graph = boost::adjacency_list<>;

/// Enough to keep all fractions two ticks apart, from each other and from a whole number.
int ticks_for(const precision& exact) {
  if (exact.whole_units)
    return 1;
  return 2 * static_cast<int>(exact.ceilings.size() + 1);
}

std::vector<bool> reached_from(const graph& g, std::size_t root) {
  std::vector<boost::default_color_type> colours(boost::num_vertices(g));
  boost::breadth_first_search(g, root, boost::color_map(colours.data()));
  std::vector<bool> reached;
  reached.reserve(colours.size());
  for (const boost::default_color_type colour : colours)
    reached.push_back(colour != boost::white_color);
  return reached;
}

} // namespace

explorer::explorer(const network& net, precision exact, std::size_t most_states)
    : net_(net), exact_(std::move(exact)), ticks_per_unit_(ticks_for(exact_)), rules_(net, ticks_per_unit_) {
  for (std::size_t k = add(rules_.initial()); k < nodes_.size(); ++k) {
    if (nodes_.size() > most_states)
      return;
    for (semantics::step& taken : rules_.steps(nodes_[k].at)) {
      const std::size_t target = add(taken.target);
      nodes_[k].moves.push_back({.target = target, .movers = std::move(taken.movers)});
    }
    const std::optional<std::size_t> later = after_delay(k);
    nodes_[k].later = later;
  }
  complete_ = true;
}

/// Even for a whole number of units, and odd for the stretch between two.
int explorer::doubled(int ticks) const {
  if (ticks < 0)
    return -doubled(-ticks);
  return 2 * (ticks / ticks_per_unit_) + static_cast<int>(ticks % ticks_per_unit_ != 0);
}

/// Alur and Dill's regions: each clock's whole part up to its ceiling, and the order of the fractions.
std::vector<int> explorer::region_of(const state& s) const {
  std::vector<int> region;
  const auto fraction = [&](std::size_t x) { return s.clocks[x] % ticks_per_unit_; };
  const auto matters = [&](std::size_t x) { return s.clocks[x] <= exact_.ceilings.at(x) * ticks_per_unit_; };
  for (std::size_t x = 0; x < s.clocks.size(); ++x) {
    region.push_back(std::min(doubled(s.clocks[x]), 2 * exact_.ceilings.at(x) + 1));
    for (std::size_t y = 0; y < s.clocks.size(); ++y)
      if (y != x)
        region.push_back(matters(x) && matters(y) && fraction(x) < fraction(y));
  }
  if (exact_.difference) {
    const int beyond = 2 * *exact_.difference + 1;
    region.push_back(std::clamp(doubled(s.clocks[0] - s.clocks[1]), -beyond, beyond));
  }
  region.insert(region.end(), s.locations.begin(), s.locations.end());
  region.insert(region.end(), s.cells.begin(), s.cells.end());
  return region;
}

std::size_t explorer::add(const state& s) {
  const auto [entry, is_new] = ids_.try_emplace(region_of(s), nodes_.size());
  if (is_new)
    nodes_.push_back({.at = s});
  return entry->second;
}

/// With the fractions two apart and the last one at the top, one tick leads to the very next region.
state explorer::next_moment(state s) const {
  std::set<int, std::greater<>> fractions;
  for (const int clock : s.clocks)
    fractions.insert(clock % ticks_per_unit_);
  const int top = ticks_per_unit_ - (fractions.contains(0) ? 2 : 1);
  for (int& clock : s.clocks) {
    if (const int fraction = clock % ticks_per_unit_; fraction != 0)
      clock +=
          top - fraction - 2 * static_cast<int>(std::distance(fractions.begin(), fractions.find(fraction)));
    ++clock;
  }
  return s;
}

std::optional<std::size_t> explorer::after_delay(std::size_t k) {
  state later = nodes_[k].at;
  if (rules_.is_urgent(later))
    return std::nullopt;
  // A clock past its ceiling changes its fraction without changing the region.
  for (int tries = 0; tries < 2 * ticks_per_unit_; ++tries) {
    later = next_moment(later);
    if (!rules_.meets_invariants(later))
      return std::nullopt;
    if (const std::size_t next = add(later); next != k)
      return next;
  }
  return k;
}

bool explorer::is_deadlocked(std::size_t k) const {
  while (nodes_[k].moves.empty() && nodes_[k].later.value_or(k) != k)
    k = *nodes_[k].later;
  return nodes_[k].moves.empty();
}

bool explorer::holds(std::size_t k, const expression& predicate) {
  return rules_.value_of(predicate, nodes_[k].at, is_deadlocked(k)) != 0;
}

std::vector<std::size_t> explorer::states_with(const expression& predicate) {
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k < nodes_.size(); ++k)
    if (holds(k, predicate))
      found.push_back(k);
  return found;
}

std::vector<int> explorer::values_of(const expression& quantity) {
  std::vector<int> values;
  values.reserve(nodes_.size());
  for (const node& n : nodes_)
    values.push_back(rules_.value_of(quantity, n.at, false));
  return values;
}

std::optional<int> explorer::least_cost(const expression& where, int of_a_move, int of_a_delay) {
  std::set<std::pair<int, std::size_t>> waiting{{0, 0}};
  std::vector<bool> done(nodes_.size());
  while (!waiting.empty()) {
    const auto [cost, k] = waiting.extract(waiting.begin()).value();
    if (done[k])
      continue;
    done[k] = true;
    if (holds(k, where))
      return cost;
    for (const arc& each : nodes_[k].moves)
      waiting.emplace(cost + of_a_move, each.target);
    if (nodes_[k].later)
      waiting.emplace(cost + of_a_delay, *nodes_[k].later);
  }
  return std::nullopt;
}

std::set<int> explorer::doubled_clock_values(const expression& where) {
  std::set<int> values;
  for (const std::size_t k : states_with(where))
    values.insert(doubled(nodes_[k].at.clocks[0]));
  return values;
}

expression explorer::some_process_at(int location) const {
  expression some = truth(false);
  for (const process& p : net_.processes) {
    const expression there{.kind = expression::form::location, .value = location, .name = p.name};
    some = binary("||", {some, there});
  }
  return some;
}

bool explorer::satisfies(const question& asked) {
  using form = question::form;
  persistence run{.starts = {0}, .may_deadlock = true, .may_idle = !asked.fair, .fair = asked.fair};
  switch (asked.kind) {
  case form::reachable: return !states_with(asked.predicate).empty();
  case form::always: return states_with(negation(asked.predicate)).empty();
  case form::possibly_always: run.stay = asked.predicate; return persists(run);
  case form::leads_to: run.starts = states_with(asked.premise); [[fallthrough]];
  case form::eventually: run.stay = negation(asked.predicate); return !persists(run);
  case form::progress_claim:
    return !persists({.starts = states_with(truth(true)),
                      .stay = negation(some_process_at(progress_location)),
                      .fair = asked.fair});
  case form::accept_claim:
    run.accept = some_process_at(accept_location);
    run.may_idle = false;
    return !persists(run);
  case form::never_claim: break;
  }
  return !matches_never_claim();
}

/// The claim takes an edge with each transition, judged in the state before it, and goes on alone in a
/// deadlock.
bool explorer::matches_never_claim() {
  persistence run{.stay = negation(net_.never_again), .may_deadlock = true};
  for (const std::size_t k : states_with(net_.never_from)) {
    if (is_deadlocked(k))
      run.starts.push_back(k);
    for (const arc& move : nodes_[k].moves)
      run.starts.push_back(move.target);
  }
  return persists(run);
}

/// The run ends where it may, or stays in a strongly connected component. A component has a weakly fair cycle
/// if each process moves in it, or is unable to move somewhere in it.
bool explorer::persists(const persistence& run) {
  const std::size_t root = nodes_.size();
  const std::vector<std::size_t> staying = states_with(run.stay);
  graph g(root + 1);
  for (const std::size_t k : run.starts)
    boost::add_edge(root, k, g);
  for (const std::size_t k : staying) {
    boost::add_edge(k, nodes_[k].later.value_or(k), g);
    for (const arc& move : nodes_[k].moves)
      boost::add_edge(k, move.target, g);
  }
  const std::vector<bool> reached = reached_from(g, root);
  std::vector<std::size_t> component(root + 1);
  struct summary {
    bool has_transition = false;
    bool accepts = false;
    std::set<std::size_t> served;
  };
  std::vector<summary> summaries(boost::strong_components(g, component.data()));

  for (const std::size_t k : staying) {
    if (!reached[k])
      continue;
    const node& n = nodes_[k];
    const bool accepts = holds(k, run.accept);
    const bool stuck = n.moves.empty() && n.later.value_or(k) == k;
    if (accepts && ((run.may_deadlock && stuck) || (run.may_idle && n.later == k)))
      return true;
    summary& here = summaries[component[k]];
    here.accepts |= accepts;
    std::set<std::size_t> able;
    for (const arc& move : n.moves) {
      able.insert(move.movers.begin(), move.movers.end());
      if (component[move.target] == component[k]) {
        here.has_transition = true;
        here.served.insert(move.movers.begin(), move.movers.end());
      }
    }
    for (std::size_t p = 0; p < net_.processes.size(); ++p)
      if (!run.fair || !able.contains(p))
        here.served.insert(p);
    if (here.has_transition && here.accepts && here.served.size() == net_.processes.size())
      return true;
  }
  return false;
}

} // namespace tdmacheck::test::plain
