#include "explore/stepper.hpp"

#include "explore/hazards.hpp"
#include "explore/predicates.hpp"
#include "support/budget.hpp"

#include <algorithm>

namespace tdmacheck::explore {
namespace {

constexpr std::size_t max_moves = 4'000'000;

template <class Item>
std::uint32_t count(const std::vector<Item>& items) {
  return static_cast<std::uint32_t>(items.size());
}

/// Adds the constraints of a formula that has no choice between them. False if it cannot hold.
bool add_convex(const model::formula& f, model::machine& state, on_fault faulty, conjunction& out) {
  disjunction convex{{}};
  restrict(convex, f, state, {.faulty = faulty});
  if (convex.empty())
    return false;
  out.insert(out.end(), convex[0].begin(), convex[0].end());
  return true;
}

} // namespace

void stepper::add_option(const edge_entry* e, std::span<const zone::constraint> guard) {
  options_.push_back({e, count(option_constraints_), static_cast<std::uint32_t>(guard.size())});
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
    options_.push_back({&e, first, count(option_constraints_) - first});
    return true;
  }
  disjunction pieces{{}};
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
  for (const edge_index::process_entry* p : index_.with_deferring_invariant)
    if (const model::formula* invariant = location_of(*p).invariant.deferring)
      raise_hazard(*invariant, state_, z);
  for (const model::formula& f : suspects_)
    raise_hazard(f, state_, z);
}

void stepper::close_group(bool may_stay_out) {
  const auto first = options_.begin() + (group_ends_.empty() ? 0 : group_ends_.back());
  const auto guard_of = [&](const option& o) {
    return std::span(option_constraints_).subspan(o.first_constraint, o.constraints);
  };
  if (may_stay_out &&
      std::none_of(first, options_.end(), [](const option& o) { return o.constraints == 0; })) {
    disjunction able;
    for (auto o = first; o != options_.end(); ++o)
      able.emplace_back(guard_of(*o).begin(), guard_of(*o).end());
    if (sending_)
      options_.erase(
          std::remove_if(first, options_.end(),
                         [&](const option& o) { return !zone::dbm(*sending_).constrain(guard_of(o)); }),
          options_.end());
    for (const conjunction& piece : outside(sending_ ? *sending_ : *zone_of({}, net().clocks()), able))
      add_option(nullptr, piece);
  }
  group_ends_.push_back(count(options_));
}

void stepper::combine_options() {
  chosen_.clear();
  for (std::uint32_t first = 0; const std::uint32_t end : group_ends_) {
    if (first == end)
      return;
    chosen_.push_back(std::exchange(first, end));
  }
  for (;;) {
    move m{count(participants_), 0, count(constraints_), 0};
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
    if (participants_.size() + constraints_.size() > 16 * max_moves || moves_.size() > max_moves)
      throw limit_reached(fmt::format("a state has more than {} transitions", max_moves));

    std::size_t group = 0;
    for (; group < chosen_.size() && ++chosen_[group] == group_ends_[group]; ++group)
      chosen_[group] = group == 0 ? 0 : group_ends_[group - 1];
    if (group == chosen_.size())
      return;
  }
}

/// Adds the receivers' options to the sender's. False if there can be no transition.
bool stepper::send(const edge_entry& sender) {
  model::channel_id channel = 0;
  try {
    channel = channel_of(sender);
  } catch (const model::fault&) {
    suspect({sender.edge->guard, {.test = sender.edge->channel}});
    return false;
  }
  const bool broadcast = index_.net.channels[channel].broadcast;
  const edge_entry* previous = nullptr;
  if (sending_ = hull_;
      sending_ && broadcast && options_.size() == 1 && !sending_->constrain(option_constraints_))
    return false;
  for (const edge_entry* receiver : index_.receivers[channel]) {
    bool faulted = false;
    try {
      if (!receives(*receiver, sender, channel))
        continue;
      if (broadcast && previous != nullptr && previous->who.process != receiver->who.process)
        close_group(true);
      previous = receiver;
      faulted = !add_options(*receiver);
    } catch (const model::fault&) {
      faulted = true;
    }
    if (faulted)
      suspect({sender.edge->guard, receiver->edge->guard, {.test = receiver->edge->channel}});
  }
  if (!broadcast || previous != nullptr)
    close_group(broadcast);
  return true;
}

void stepper::clear_options() {
  options_.clear();
  option_constraints_.clear();
  group_ends_.clear();
}

void stepper::join(const edge_index::sync_vector& parts) {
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
      close_group(false);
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
  for (std::size_t changed = 0;;) {
    state_.memory = net().initial_memory;
    for (std::size_t p = 0; p < choice.size(); ++p)
      state_.memory[processes[p].at] = processes[p].initial[choice[p]];
    visit();
    for (changed = 0; changed < choice.size() && ++choice[changed] == processes[changed].initial.size();
         ++changed)
      choice[changed] = 0;
    if (changed == choice.size())
      return;
  }
}

std::span<const stepper::move> stepper::list_moves(std::span<const zone::dbm> zones) {
  hull_.reset();
  for (const zone::dbm& z : zones.first(index_.prunes_receivers ? zones.size() : 0))
    hull_ ? hull_->join(z) : void(hull_ = z);
  suspects_.clear();
  moves_.clear();
  participants_.clear();
  constraints_.clear();
  committed_ =
      std::ranges::any_of(index_.with_committed, [&](const auto* p) { return location_of(*p).committed; });
  for (const edge_index::sync_vector* parts : index_.weak_vectors)
    join(*parts);
  for (const edge_index::process_entry* p : index_.with_active) {
    for (const edge_index::sync_vector* parts : location_of(*p).led)
      join(*parts);
    for (const edge_entry* e : location_of(*p).active) {
      const bool internal = e->edge->kind == model::edge::action::internal;
      if ((committed_ && internal && !e->from_committed) || state_.value(e->guard.test) == 0)
        continue;
      clear_options();
      if (!add_options(*e))
        suspects_.push_back(e->edge->guard);
      if (options_.empty())
        continue;
      close_group(false);
      if (internal || send(*e))
        combine_options();
    }
  }
  if (index_.has_priorities)
    apply_priorities();
  if (net().watcher)
    add_observer();
  return moves_;
}

void stepper::apply_priorities() {
  const std::vector<move> all = std::exchange(moves_, {});
  std::vector<std::pair<int, int>> ranks;
  for (const move& m : all) {
    const edge_entry& first = index_.processes[participants(m)[0].process].edges[participants(m)[0].edge];
    const bool internal = first.edge->kind == model::edge::action::internal;
    auto& [of_channel, of_process] =
        ranks.emplace_back(internal ? 0 : net().channels[channel_of(first)].priority, 0);
    for (const model::participant& who : participants(m))
      of_process = std::max(of_process, net().processes[who.process].priority);
  }
  std::vector<std::optional<conjunction>> possible;
  possible.reserve(all.size());
  for (const move& m : all)
    possible.push_back(enabling(m));
  for (std::size_t k = 0; k < all.size(); ++k) {
    disjunction preferred;
    for (std::size_t other = 0; other < all.size(); ++other)
      if (ranks[other] > ranks[k] && possible[other])
        preferred.push_back(*possible[other]);
    if (preferred.empty()) {
      moves_.push_back(all[k]);
      continue;
    }
    const conjunction own(guard(all[k]).begin(), guard(all[k]).end());
    const std::optional<zone::dbm> allowed = zone_of(own, net().clocks());
    for (conjunction& piece : allowed ? outside(*allowed, preferred) : disjunction()) {
      piece.insert(piece.end(), own.begin(), own.end());
      moves_.push_back({all[k].first_participant, all[k].participants, count(constraints_), count(piece)});
      constraints_.insert(constraints_.end(), piece.begin(), piece.end());
    }
  }
}

void stepper::add_observer() {
  const bool never = net().watcher->kind == model::observer::form::never;
  if (never)
    for (const conjunction& stuck : deadlock_in(*this, *zone_of({}, net().clocks()))(true)) {
      moves_.push_back({0, 0, count(constraints_), count(stuck)});
      constraints_.insert(constraints_.end(), stuck.begin(), stuck.end());
    }
  for (const move& m : std::exchange(moves_, {})) {
    const std::vector<model::participant> system(participants(m).begin(), participants(m).end());
    const edge_entry* first = never ? nullptr : &index_.processes[system[0].process].edges[system[0].edge];
    const std::size_t before = moves_.size();
    for (const edge_entry& e : index_.processes[net().watcher->process].edges)
      if (enabled(e) &&
          (never || (first->edge->kind == model::edge::action::send && channel_of(*first) == e.channel))) {
        moves_.push_back({count(participants_), m.participants + 1, m.first_constraint, m.constraints});
        participants_.insert(participants_.end(), system.begin(), system.end());
        participants_.push_back(e.who);
      }
    if (!never && moves_.size() == before)
      moves_.push_back(m);
  }
}

void stepper::fire(const move& m) {
  for (const model::participant& who : participants(m))
    if (const model::edge& e = *index_.processes[who.process].edges[who.edge].edge;
        e.update != model::program::zero)
      state_.run(e.update);
  for (const model::participant& who : participants(m))
    if (const edge_entry& e = index_.processes[who.process].edges[who.edge]; e.edge->target != e.source)
      state_.set(e.at, e.edge->target);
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

std::optional<conjunction> stepper::enabling(const move& m) {
  std::optional<conjunction> result(std::in_place, guard(m).begin(), guard(m).end());
  try {
    fire(m);
    conjunction after;
    if (!invariant(after))
      result.reset();
    for (std::size_t k = 0; result && k < after.size(); ++k) {
      // A clock that the move resets is a constant in the invariant.
      zone::constraint c = after[k];
      for (auto reset = state_.resets().rbegin(); reset != state_.resets().rend(); ++reset) {
        if (c.left == reset->clock)
          c = {0, c.right, c.limit + zone::bound::at_most(-reset->value)};
        if (c.right == reset->clock)
          c = {c.left, 0, c.limit + zone::bound::at_most(reset->value)};
      }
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
