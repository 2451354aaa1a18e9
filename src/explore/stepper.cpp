#include "explore/stepper.hpp"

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

} // namespace

void stepper::add_option(const edge_entry* e, std::span<const zone::constraint> guard) {
  options_.push_back({e, count(option_constraints_), static_cast<std::uint32_t>(guard.size())});
  for (const zone::constraint& c : guard)
    option_constraints_.push_back(c);
}

void stepper::add_options(const edge_entry& e) {
  if (e.guard.others.empty()) {
    add_option(&e, e.guard.fixed);
    for (const model::clock_atom& atom : e.guard.varying) {
      option_constraints_.push_back(evaluate(atom, state_));
      ++options_.back().constraints;
    }
    return;
  }
  disjunction pieces{{}};
  restrict(pieces, e.edge->guard, state_);
  for (const conjunction& piece : pieces)
    add_option(&e, piece);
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

void stepper::send(const edge_entry& sender) {
  const model::channel_id channel = channel_of(sender);
  const bool broadcast = index_.net.channels[channel].broadcast;
  const edge_entry* previous = nullptr;
  if (sending_ = hull_;
      sending_ && broadcast && options_.size() == 1 && !sending_->constrain(option_constraints_))
    return close_group(false);
  for (const edge_entry* receiver : index_.receivers[channel]) {
    if (!receives(*receiver, sender, channel))
      continue;
    if (broadcast && previous != nullptr && previous->who.process != receiver->who.process)
      close_group(true);
    add_options(*receiver);
    previous = receiver;
  }
  if (!broadcast || previous != nullptr)
    close_group(broadcast);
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
    for (const edge_entry* e : (*part.edges)[static_cast<std::size_t>(state_.memory[part.at])])
      if (state_.value(e->guard.test) != 0)
        add_options(*e);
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
      add_options(*e);
      close_group(false);
      if (!internal)
        send(*e);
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
    if (c.test != model::program::one && state_.value(c.test) == 0)
      return false;
    for (const zone::constraint& fixed : c.fixed)
      out.push_back(fixed);
    for (const model::clock_atom& atom : c.varying)
      out.push_back(evaluate(atom, state_));
    for (const model::formula* other : c.others) {
      disjunction convex{{}};
      restrict(convex, *other, state_);
      if (convex.empty())
        return false;
      out.insert(out.end(), convex[0].begin(), convex[0].end());
    }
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
