#include "explore/semantics/stepper.hpp"

#include "explore/semantics/hazards.hpp"
#include "model/clocks.hpp"
#include "support/budget.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::explore {
namespace {

constexpr std::size_t max_moves = 4'000'000;
/// Participants and constraints, over all moves of a state.
constexpr std::size_t max_move_parts = 16 * max_moves;

/// Adds the constraints of a formula that has no choice between them. False if it cannot hold.
bool add_convex(const model::formula& f, model::machine& state, on_fault faulty, conjunction& out) {
  disjunction convex = everywhere();
  restrict(convex, f, state, {.faulty = faulty});
  if (convex.empty())
    return false;
  out.insert(out.end(), convex[0].begin(), convex[0].end());
  return true;
}

/// Counts through the processes' initial locations like an odometer. False after the last choice.
bool choose_next_initial(std::vector<std::size_t>& choice, const std::vector<model::process>& processes) {
  for (std::size_t p = 0; p < choice.size(); ++p) {
    ++choice[p];
    if (choice[p] < processes[p].initial.size())
      return true;
    choice[p] = 0;
  }
  return false;
}

/// What `c` asks before the resets, if it must hold after them: a clock that is set gives way to its source.
zone::constraint before_resets(zone::constraint c, std::span<const model::clock_reset> resets) {
  for (auto reset = resets.rbegin(); reset != resets.rend(); ++reset) {
    if (c.left == reset->clock) {
      c.left = reset->source;
      c.limit = c.limit + zone::bound::at_most(-reset->value);
    }
    if (c.right == reset->clock) {
      c.right = reset->source;
      c.limit = c.limit + zone::bound::at_most(reset->value);
    }
  }
  return c;
}

} // namespace

void stepper::add_option(const edge_entry* e, std::span<const zone::constraint> guard) {
  options_.push_back({.edge = e,
                      .first_constraint = count(option_constraints_),
                      .constraints = static_cast<std::uint32_t>(guard.size())});
  for (const zone::constraint& c : guard)
    option_constraints_.push_back(c);
}

bool stepper::add_options(const edge_entry& e) try {
  if (e.guard.others.empty()) {
    const std::uint32_t first = count(option_constraints_);
    for (const zone::constraint& c : e.guard.fixed)
      option_constraints_.push_back(c);
    for (const model::clock_atom& atom : e.guard.varying)
      option_constraints_.push_back(evaluate(atom, state_));
    for (const model::term_id test : e.guard.later_tests)
      if (state_.value(test) == 0)
        return true;
    options_.push_back(
        {.edge = &e, .first_constraint = first, .constraints = count(option_constraints_) - first});
    return true;
  }
  disjunction pieces = everywhere();
  const bool faulted = restrict(pieces, e.edge->guard, state_, {.faulty = on_fault::fails});
  for (const conjunction& piece : pieces)
    add_option(&e, piece);
  return !faulted;
} catch (const model::fault&) {
  // The conjunction is false wherever its evaluation stops short of the fault.
  return false;
}

void stepper::suspect(std::vector<model::formula> in_order) {
  suspects_.push_back({.kind = model::formula::form::all, .parts = std::move(in_order)});
}

void stepper::suspect_joint(const edge_index::sync_vector& parts, const edge_index::vector_part& last,
                            const edge_entry& e) {
  std::vector<model::formula> in_order;
  for (const edge_index::vector_part& part : std::span(parts.data(), &last)) {
    if (part.weak)
      continue;
    model::formula& able = in_order.emplace_back();
    able.kind = model::formula::form::any;
    for (const edge_entry* other : edges_of(part))
      able.parts.push_back(other->edge->guard);
  }
  in_order.push_back(e.edge->guard);
  suspect(std::move(in_order));
}

void stepper::raise_hazards(const zone::dbm& z) {
  if (index_.has_stopwatches && may_delay())
    model::stopped_clocks(net(), state_);
  for (const edge_index::process_entry* p : index_.with_deferring_invariant)
    if (const model::formula* invariant = location_of(*p).invariant.deferring)
      raise_hazard(*invariant, state_, z);
  for (const model::formula& f : suspects_)
    raise_hazard(f, state_, z);
}

void stepper::close_receiver_group() {
  const auto first = options_.begin() + group_begin(group_ends_.size());
  const auto guard_of = [&](const option& o) {
    return std::span(option_constraints_).subspan(o.first_constraint, o.constraints);
  };
  const bool always_receives =
      std::any_of(first, options_.end(), [](const option& o) { return o.constraints == 0; });
  if (!always_receives) {
    disjunction able;
    for (auto o = first; o != options_.end(); ++o)
      able.emplace_back(guard_of(*o).begin(), guard_of(*o).end());
    disjunction unable;
    if (sending_) {
      const auto is_ruled_out = [&](const option& o) { return !zone::dbm(*sending_).constrain(guard_of(o)); };
      options_.erase(std::remove_if(first, options_.end(), is_ruled_out), options_.end());
      unable = outside(*sending_, able);
    } else {
      unable = outside(exact_universe(net().clocks()), able);
    }
    for (const conjunction& piece : unable)
      add_option(nullptr, piece);
  }
  close_group();
}

inline void stepper::add_chosen_move() {
  move m{.first_participant = count(participants_), .first_constraint = count(constraints_)};
  bool allowed = !committed_;
  for (const std::uint32_t k : chosen_) {
    const option& o = options_[k];
    for (std::uint32_t c = 0; c < o.constraints; ++c)
      constraints_.push_back(option_constraints_[o.first_constraint + c]);
    if (o.edge != nullptr) {
      participants_.push_back(o.edge->who);
      allowed |= o.edge->from_committed;
    }
  }
  m.participants = count(participants_) - m.first_participant;
  m.constraints = count(constraints_) - m.first_constraint;
  if (allowed && m.participants != 0)
    moves_.push_back(m);
  if (participants_.size() + constraints_.size() > max_move_parts || moves_.size() > max_moves)
    throw limit_reached(fmt::format("a state has more than {} transitions", max_moves));
}

inline bool stepper::choose_next() {
  for (std::size_t group = 0; group < chosen_.size(); ++group) {
    ++chosen_[group];
    if (chosen_[group] < group_ends_[group])
      return true;
    chosen_[group] = group_begin(group);
  }
  return false;
}

// A move takes one option of each group, so the moves are the groups' product.
void stepper::combine_options() {
  chosen_.clear();
  std::uint32_t begin = 0;
  for (const std::uint32_t end : group_ends_) {
    if (begin == end)
      return;
    chosen_.push_back(begin);
    begin = end;
  }
  do {
    add_chosen_move();
  } while (choose_next());
}

// A binary channel has one group for all its receivers, and a broadcast one for each receiving process.
bool stepper::add_receivers(const edge_entry& sender) {
  model::channel_id channel = 0;
  try {
    channel = channel_of(sender);
  } catch (const model::fault&) {
    suspect({sender.edge->guard, {.test = sender.edge->channel}});
    return false;
  }
  assert(channel < index_.receivers.size());
  const bool broadcast = index_.net.channels[channel].broadcast;
  sending_ = hull_;
  if (sending_ && broadcast && options_.size() == 1 && !sending_->constrain(option_constraints_))
    return false;

  const edge_entry* previous = nullptr;
  for (const edge_entry* receiver : index_.receivers[channel]) {
    bool faulted = false;
    try {
      if (!receives(*receiver, sender, channel))
        continue;
      if (broadcast && previous != nullptr && previous->who.process != receiver->who.process)
        close_receiver_group();
      previous = receiver;
      faulted = !add_options(*receiver);
    } catch (const model::fault&) {
      faulted = true;
    }
    if (faulted)
      suspect({sender.edge->guard, receiver->edge->guard, {.test = receiver->edge->channel}});
  }
  if (!broadcast)
    close_group();
  else if (previous != nullptr)
    close_receiver_group();
  return true;
}

void stepper::clear_options() {
  options_.clear();
  option_constraints_.clear();
  group_ends_.clear();
}

void stepper::list_moves_of(const edge_index::sync_vector& parts) {
  clear_options();
  for (const edge_index::vector_part& part : parts) {
    const std::size_t before = options_.size();
    for (const edge_entry* e : edges_of(part))
      try {
        if (state_.value(e->guard.test) != 0 && !add_options(*e))
          suspect_joint(parts, part, *e);
      } catch (const model::fault&) {
        suspect_joint(parts, part, *e);
      }
    if (options_.size() != before)
      close_group();
    else if (!part.weak)
      return;
  }
  combine_options();
}

std::vector<model::location_id> stepper::locations() const {
  std::vector<model::location_id> all;
  for (const model::process& p : net().processes)
    all.push_back(static_cast<model::location_id>(state_.memory[p.at]));
  return all;
}

void stepper::for_each_initial(const std::function<void()>& visit) {
  const std::vector<model::process>& processes = net().processes;
  std::vector<std::size_t> choice(processes.size());
  do {
    state_.memory = net().initial_memory;
    for (std::size_t p = 0; p < choice.size(); ++p)
      state_.memory[processes[p].at] = processes[p].initial[choice[p]];
    visit();
  } while (choose_next_initial(choice, processes));
}

inline void stepper::list_moves_of(const edge_entry& active) {
  const bool internal = active.edge->kind == model::edge::action::internal;
  if (committed_ && internal && !active.from_committed)
    return;
  if (state_.value(active.guard.test) == 0)
    return;
  clear_options();
  if (!add_options(active))
    suspects_.push_back(active.edge->guard);
  if (options_.empty())
    return;
  close_group();
  if (internal || add_receivers(active))
    combine_options();
}

void stepper::set_hull(std::span<const zone::dbm> zones) {
  if (!index_.prunes_receivers || zones.empty()) {
    hull_.reset();
    return;
  }
  hull_ = zones.front();
  for (const zone::dbm& z : zones.subspan(1))
    hull_->join(z);
}

std::span<const stepper::move> stepper::list_moves(std::span<const zone::dbm> zones) {
  assert(state_.writes().empty() && state_.resets().empty());
  set_hull(zones);
  suspects_.clear();
  moves_.clear();
  participants_.clear();
  constraints_.clear();
  committed_ =
      std::ranges::any_of(index_.with_committed, [&](const auto* p) { return location_of(*p).committed; });
  for (const edge_index::sync_vector* parts : index_.weak_vectors)
    list_moves_of(*parts);
  for (const edge_index::process_entry* p : index_.with_active) {
    const edge_index::location_entry& here = location_of(*p);
    for (const edge_index::sync_vector* parts : here.led)
      list_moves_of(*parts);
    for (const edge_entry* e : here.active)
      list_moves_of(*e);
  }
  if (index_.has_priorities)
    apply_priorities();
  if (net().watcher && net().watcher->kind == model::observer::form::never)
    add_never_claim();
  else if (net().watcher)
    add_trace_observer();
  return moves_;
}

// All updates run before any location changes, so each of them sees the locations of the source.
void stepper::fire(const move& m) {
  assert(state_.writes().empty() && state_.resets().empty());
  for (const model::participant& who : participants(m)) {
    const model::term_id update = entry_of(who).edge->update;
    if (update != model::program::zero)
      state_.run(update);
  }
  for (const model::participant& who : participants(m)) {
    const edge_entry& e = entry_of(who);
    assert(state_.memory[e.at] == e.source);
    if (e.edge->target != e.source)
      state_.set(e.at, e.edge->target);
  }
}

bool stepper::try_fire(const move& m) {
  try {
    fire(m);
    return true;
  } catch (const model::fault&) {
    return false;
  }
}

bool stepper::invariant(conjunction& out) {
  out.clear();
  for (const edge_index::process_entry* p : index_.with_invariant) {
    const condition& c = location_of(*p).invariant;
    if (c.deferring != nullptr) {
      // The valuations that fault are let in, so that raise_hazards finds them with a path that leads there.
      if (!add_convex(*c.deferring, state_, on_fault::holds, out))
        return false;
      continue;
    }
    if (c.test != model::program::one && state_.value(c.test) == 0)
      return false;
    for (const zone::constraint& fixed : c.fixed)
      out.push_back(fixed);
    for (const model::clock_atom& atom : c.varying)
      out.push_back(evaluate(atom, state_));
    for (const model::formula* other : c.others)
      if (!add_convex(*other, state_, on_fault::raise, out))
        return false;
  }
  return true;
}

bool stepper::may_delay() {
  for (const edge_index::process_entry* p : index_.stopping_time)
    if (location_of(*p).stops_time)
      return false;
  return std::ranges::none_of(index_.urgent_senders, [&](const edge_entry* sender) {
    if (!enabled(*sender))
      return false;
    const model::channel_id channel = channel_of(*sender);
    return net().channels[channel].broadcast ||
           std::ranges::any_of(index_.receivers[channel],
                               [&](const auto* e) { return receives(*e, *sender, channel); });
  });
}

bool stepper::may_delay(std::vector<zone::clock_id>& stopped) {
  stopped.clear();
  if (!may_delay())
    return false;
  try {
    if (index_.has_stopwatches)
      stopped = model::stopped_clocks(net(), state_);
    return true;
  } catch (const model::fault&) {
    return false;
  }
}

std::optional<conjunction> stepper::enabling(const move& m) {
  std::optional<conjunction> result(std::in_place, guard(m).begin(), guard(m).end());
  try {
    fire(m);
    conjunction after;
    if (!invariant(after))
      result.reset();
    for (std::size_t k = 0; result && k < after.size(); ++k) {
      const zone::constraint c = before_resets(after[k], state_.resets());
      if (c.left != c.right)
        result->push_back(c);
      else if (c.limit < zone::bound::at_most(0))
        result.reset();
    }
  } catch (const model::fault&) {
    // The search reports the fault if the guard can hold.
  }
  state_.undo();
  return result;
}

} // namespace tdmacheck::explore
