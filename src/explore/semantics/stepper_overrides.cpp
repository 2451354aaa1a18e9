// Priorities and observers, which rework the moves that the stepper has listed.

#include "explore/semantics/predicates.hpp"
#include "explore/semantics/stepper.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tdmacheck::explore {

void stepper::add_with_guard(move m, const conjunction& guard) {
  m.first_constraint = count(constraints_);
  m.constraints = count(guard);
  constraints_.insert(constraints_.end(), guard.begin(), guard.end());
  moves_.push_back(m);
}

std::pair<int, int> stepper::priority_of(const move& m) {
  assert(m.participants > 0);
  const edge_entry& first = entry_of(participants(m).front());
  int of_channel = 0;
  if (first.edge->kind != model::edge::action::internal)
    of_channel = net().channels[channel_of(first)].priority;
  int of_process = 0;
  for (const model::participant& who : participants(m))
    of_process = std::max(of_process, net().processes[who.process].priority);
  return {of_channel, of_process};
}

// A move remains only where no move of a higher priority can be taken. That set need not be convex, so the
// move is listed once for each piece (David, Håkansson, Larsen and Pettersson, "Model checking timed automata
// with priorities using DBM subtraction").
void stepper::apply_priorities() {
  const std::vector<move> all = std::exchange(moves_, {});
  std::vector<std::pair<int, int>> priorities;
  std::vector<std::optional<conjunction>> possible;
  priorities.reserve(all.size());
  possible.reserve(all.size());
  for (const move& m : all) {
    priorities.push_back(priority_of(m));
    possible.push_back(enabling(m));
  }
  for (std::size_t k = 0; k < all.size(); ++k) {
    disjunction preferred;
    for (std::size_t other = 0; other < all.size(); ++other)
      if (priorities[other] > priorities[k] && possible[other])
        preferred.push_back(*possible[other]);
    if (preferred.empty()) {
      moves_.push_back(all[k]);
      continue;
    }
    const conjunction own(guard(all[k]).begin(), guard(all[k]).end());
    const std::optional<zone::dbm> allowed = zone_of(own, net().clocks());
    if (!allowed)
      continue;
    for (conjunction& piece : outside(*allowed, preferred)) {
      piece.insert(piece.end(), own.begin(), own.end());
      add_with_guard(all[k], piece);
    }
  }
}

void stepper::add_with_observer(move m, const edge_entry& observing) {
  // A copy, since the list that it comes from is about to grow.
  const std::vector<model::participant> actors(participants(m).begin(), participants(m).end());
  m.first_participant = count(participants_);
  ++m.participants;
  participants_.insert(participants_.end(), actors.begin(), actors.end());
  participants_.push_back(observing.who);
  moves_.push_back(m);
}

void stepper::add_never_claim() {
  // In a deadlock the claim goes on alone, as if with a move in which nobody takes part.
  const zone::dbm anywhere = exact_universe(net().clocks());
  for (const conjunction& stuck : deadlock_in(*this, anywhere)(true))
    add_with_guard(move{}, stuck);
  for (const move& m : std::exchange(moves_, {}))
    for (const edge_entry& e : index_.processes[net().watcher->process].edges)
      if (enabled(e))
        add_with_observer(m, e);
}

void stepper::add_trace_observer() {
  for (const move& m : std::exchange(moves_, {})) {
    const edge_entry& first = entry_of(participants(m).front());
    bool observed = false;
    for (const edge_entry& e : index_.processes[net().watcher->process].edges) {
      if (enabled(e) && first.edge->kind == model::edge::action::send && channel_of(first) == e.channel) {
        add_with_observer(m, e);
        observed = true;
      }
    }
    if (!observed)
      moves_.push_back(m);
  }
}

} // namespace tdmacheck::explore
