#include "explore/liveness/zone_graph.hpp"

#include "explore/semantics/predicates.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

/// With its ends in time. Between two valuations of this, waiting passes only through the piece itself.
conjunction closure_of(conjunction piece) {
  for (zone::constraint& c : piece)
    if (c.left == 0 || c.right == 0)
      c.limit = zone::bound::at_most(c.limit.value());
  return piece;
}

conjunction joined(conjunction a, const conjunction& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

} // namespace

void timed_edge::append_to(std::vector<leg>& path) const {
  path.back().guard = joined(path.back().guard, exit.guard);
  path.back().resets = exit.resets;
  path.back().participants = exit.participants;
  path.insert(path.end(), stays.begin(), stays.end());
}

zone_graph::zone_graph(const edge_index& index, const abstraction& abstract, const model::persistence& rules,
                       const zone::space& zones, const budget& limits, std::optional<zone::constraint> tick)
    : rules_(rules), tick_(tick), steps_(index), lookahead_(index),
      next_(steps_, abstract, [&limits] { limits.check_time(); }), codec_(index.net.code), space_(zones),
      universe_(zone::dbm::universe(zones)), current_(zones), scratch_(zones),
      nodes_(codec_.words(), zones, limits), key_(codec_.words()) {}

const disjunction& zone_graph::stay_pieces() {
  pieces_.clear();
  if (rules_.stay.kind == model::formula::form::test) {
    if (steps_.state().value(rules_.stay.test) == 0)
      return pieces_;
    return everywhere_;
  }
  lookahead_.state().memory = steps_.state().memory;
  if (rules_.stay.mentions_deadlock())
    lookahead_.list_moves();
  // Where the condition faults there are nodes too; visiting one raises the fault.
  disjunction earlier;
  for (const conjunction& piece : pieces_or_hazards_of(rules_.stay, lookahead_, universe_)) {
    zone::dbm z = universe_;
    narrow(z, piece);
    for (const conjunction& rest : outside(z, earlier))
      pieces_.push_back(joined(piece, rest));
    earlier.push_back(piece);
  }
  return pieces_;
}

std::optional<node_table::match> zone_graph::intern(const zone::dbm& z) {
  if (!covers_)
    return nodes_.add(key_, z);
  if (simulates_)
    return nodes_.cover(key_, z, &next_.target().bounds());
  return nodes_.cover(key_, z, nullptr);
}

stepper& zone_graph::visit(node_id node) {
  assert(node < size());
  visited_ = node;
  codec_.decode(nodes_.key_of(node), steps_.state());
  current_.unpack(nodes_.matrix(node));
  // With its future, which is what decides a deadlock.
  scratch_ = current_;
  if (next_.describe_target()) {
    [[maybe_unused]] const bool is_inside = next_.target().enter(scratch_, {});
    assert(is_inside);
  }
  // Fairness asks where a process cannot move, so it needs the moves that the zone rules out too.
  if (rules_.fair)
    steps_.list_moves();
  else
    steps_.list_moves({&scratch_, 1});
  steps_.raise_hazards(scratch_);
  raise_deferred(rules_.stay, steps_, scratch_);
  return steps_;
}

void zone_graph::add_visited(const zone_graph& other) {
  assert(!covers_);
  std::copy_n(other.nodes_.key_of(other.visited_), key_.size(), key_.begin());
  nodes_.add(key_, other.current_);
}

std::vector<std::pair<node_id, leg>> zone_graph::add_roots(const model::machine& state, const zone::dbm& z) {
  steps_.state().memory = state.memory;
  key_ = codec_.encode(state);
  std::vector<std::pair<node_id, leg>> roots;
  for (const conjunction& piece : stay_pieces()) {
    if (!next_.describe_target(piece))
      continue;
    scratch_ = z;
    next_.arrive(scratch_, {}, [&](const zone::dbm& part) {
      const node_id fresh = size();
      intern(part);
      if (size() > fresh)
        roots.emplace_back(fresh, target_stay());
    });
  }
  return roots;
}

leg zone_graph::target_stay() const {
  return {.invariant = next_.target().invariant(), .may_delay = next_.target().may_delay()};
}

void zone_graph::add_edges(const zone::dbm& from, const leg& exit, std::span<const model::participant> served,
                           const disjunction& pieces, const leg* before) {
  const auto add_edge = [&](const zone::dbm& reached) {
    ++ordinal_;
    if (!wanted_) {
      if (const std::optional<node_table::match> target = intern(reached))
        (*visitor_)({.target = target->node,
                     .is_exact = target->is_exact,
                     .replaced = target->replaced,
                     .ordinal = ordinal_,
                     .is_transition = !exit.participants.empty(),
                     .served = served,
                     .resets = exit.resets});
    } else if (ordinal_ == *wanted_) {
      found_.exit = exit;
      found_.stays.clear();
      if (before != nullptr)
        found_.stays.push_back(*before);
      found_.stays.push_back(target_stay());
    }
  };
  std::copy_n(nodes_.key_of(visited_), key_.size(), key_.begin());
  codec_.update(key_, steps_.state());
  for (const conjunction& piece : pieces) {
    scratch_ = from;
    if (before != nullptr && !scratch_.constrain(piece))
      continue;
    if (next_.describe_target(piece))
      next_.arrive(scratch_, exit.resets, add_edge);
  }
}

void zone_graph::add_silent_edges(const leg& exit, std::span<const model::participant> served,
                                  const disjunction& pieces) {
  zone::dbm from = current_;
  if (from.constrain(exit.guard))
    add_edges(from, exit, served, pieces);
}

void zone_graph::add_transitions() {
  next_.for_each_transition({&current_, 1}, [&](const transition& taken) {
    // The condition may fault in a state that cannot be entered.
    if (!steps_.invariant(exit_.invariant))
      return;
    exit_.guard.assign(taken.guard.begin(), taken.guard.end());
    exit_.resets.assign(taken.resets.begin(), taken.resets.end());
    exit_.participants.assign(taken.participants.begin(), taken.participants.end());
    add_edges(taken.zones.front(), exit_, taken.participants, stay_pieces());
  });
}

void zone_graph::add_crossings(const disjunction& pieces) {
  for (const conjunction& through : pieces) {
    zone::dbm z = current_;
    if (next_.describe_target(closure_of(through)) && next_.target().enter(z, {})) {
      const leg passage = target_stay();
      add_edges(z, {}, {}, pieces, &passage);
    }
  }
}

void zone_graph::add_pauses(const disjunction& pieces) {
  std::vector<disjunction> able(steps_.net().processes.size());
  for (const stepper::move& m : steps_.moves())
    if (const std::optional<conjunction> where = steps_.enabling(m))
      for (const model::participant& who : steps_.participants(m))
        able[who.process].push_back(*where);
  for (model::process_id p = 0; p < steps_.net().actors(); ++p)
    for (conjunction& unable : outside(current_, able[p]))
      add_silent_edges({.guard = std::move(unable)}, std::array{model::participant{.process = p, .edge = 0}},
                       pieces);
}

void zone_graph::for_each_edge(const edge_visitor& visit) {
  visitor_ = &visit;
  ordinal_ = 0;
  add_transitions();
  const disjunction& pieces = stay_pieces();
  if (pieces.size() > 1)
    add_crossings(pieces);
  if (rules_.fair)
    add_pauses(pieces);
  if (tick_)
    add_silent_edges({.guard = {*tick_}, .resets = {{.clock = tick_->right, .value = 0}}}, {}, pieces);
}

timed_edge zone_graph::timing_of(node_id source, std::uint32_t ordinal) {
  visit(source);
  wanted_ = ordinal;
  for_each_edge({});
  assert(ordinal <= ordinal_);
  wanted_.reset();
  return std::move(found_);
}

std::optional<conjunction> zone_graph::ending() {
  using end = model::persistence::ending;
  if (rules_.may_end == end::none || steps_.state().value(rules_.accept) == 0)
    return std::nullopt;
  // To wait for ever is fair only if no process can move after some time, which is a deadlock.
  const bool may_idle = rules_.may_end == end::idling && !rules_.fair && is_endless({}, steps_);
  disjunction stuck;
  if (may_idle)
    stuck = everywhere();
  else
    stuck = deadlock_in(steps_, current_)(true);
  if (stuck.empty())
    return std::nullopt;
  // The run goes on waiting, so it cannot end where a delay would break the condition.
  disjunction leaving;
  for (const conjunction& broken : outside(universe_, stay_pieces()))
    if (std::optional<conjunction> before = leading_into(broken, steps_))
      leaving.push_back(std::move(*before));
  for (const conjunction& piece : stuck) {
    zone::dbm z = current_;
    if (!z.constrain(piece))
      continue;
    const disjunction staying = outside(z, leaving);
    if (!staying.empty())
      return joined(piece, staying[0]);
  }
  return std::nullopt;
}

} // namespace tdmacheck::explore
