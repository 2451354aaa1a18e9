#include "explore/zone_graph.hpp"

#include "explore/predicates.hpp"

#include <cstring>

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

void link::append_to(std::vector<leg>& path) const {
  path.back().guard = joined(path.back().guard, exit.guard);
  path.back().resets = exit.resets;
  path.back().participants = exit.participants;
  path.insert(path.end(), stays.begin(), stays.end());
}

zone_graph::zone_graph(const edge_index& index, const abstraction& abstract, const model::persistence& rules,
                       const zone::space& zones, const budget& limits, std::optional<zone::constraint> tick)
    : rules_(rules), tick_(tick), limits_(limits), steps_(index), lookahead_(index), target_(abstract),
      codec_(index.net.code), space_(zones), universe_(zone::dbm::universe(zones)), current_(zones),
      scratch_(zones), abandoned_(codec_.words(), zones, limits) {}

disjunction zone_graph::stay_pieces(stepper& steps) {
  if (rules_.stay.kind == model::formula::form::test)
    return disjunction(steps.state().value(rules_.stay.test) != 0 ? 1 : 0);
  lookahead_.state().memory = steps.state().memory;
  if (rules_.stay.mentions_deadlock())
    lookahead_.list_moves();
  // Where the condition faults there are nodes too; visiting one raises the fault.
  disjunction earlier;
  disjunction result;
  for (const conjunction& piece : pieces_or_hazards_of(rules_.stay, lookahead_, universe_)) {
    zone::dbm z = universe_;
    (void)z.constrain(piece);
    for (const conjunction& rest : outside(z, earlier))
      result.push_back(joined(piece, rest));
    earlier.push_back(piece);
  }
  return result;
}

std::optional<node_id> zone_graph::intern(const state_key& key, const zone::dbm& z) {
  // By the bytes handled, since one zone of a large model weighs as much as thousands of a small one.
  if (unchecked_bytes_ += 256 + space_.packed_bytes(); unchecked_bytes_ > 1'000'000) {
    unchecked_bytes_ = 0;
    limits_.check();
  }
  if (abandoned_.includes(cursor_, abandoned_.intern(cursor_, key), z))
    return std::nullopt;
  std::string record(8 * key.size() + space_.packed_bytes(), '\0');
  std::memcpy(record.data(), key.data(), 8 * key.size());
  z.pack(reinterpret_cast<std::byte*>(&record[8 * key.size()]));
  const auto [entry, is_new] = ids_.try_emplace(std::move(record), size());
  if (is_new)
    nodes_.push_back(&entry->first);
  if (size() == INT32_MAX)
    throw limit_reached("the search holds more states than it can number");
  return entry->second;
}

state_key zone_graph::unpack(node_id node) {
  state_key key(codec_.words());
  std::memcpy(key.data(), nodes_[node]->data(), 8 * key.size());
  current_.unpack(reinterpret_cast<const std::byte*>(nodes_[node]->data() + 8 * key.size()));
  return key;
}

stepper& zone_graph::visit(node_id node) {
  codec_.decode(unpack(node).data(), steps_.state());
  // With its future, which is what decides a deadlock.
  scratch_ = current_;
  if (target_.describe(steps_))
    (void)target_.enter(scratch_, {});
  steps_.list_moves({&scratch_, rules_.fair ? 0U : 1U});
  steps_.raise_hazards(scratch_);
  raise_deferred(rules_.stay, steps_, scratch_);
  return steps_;
}

void zone_graph::abandon() {
  for (node_id node = 0; node < size(); ++node) {
    const state_key key = unpack(node);
    abandoned_.insert(cursor_, abandoned_.intern(cursor_, key), current_);
  }
  ids_ = decltype(ids_)();
  nodes_.clear();
}

std::vector<std::pair<node_id, leg>> zone_graph::add_roots(const model::machine& state, const zone::dbm& z) {
  steps_.state().memory = state.memory;
  std::vector<std::pair<node_id, leg>> roots;
  for (const conjunction& piece : stay_pieces(steps_))
    if (scratch_ = z; target_.describe(steps_, piece) && target_.enter(scratch_, {}))
      target_.abstract(scratch_, [&](const zone::dbm& part) {
        if (const std::optional<node_id> node = intern(codec_.encode(state), part))
          roots.emplace_back(*node, leg{target_.invariant(), target_.may_delay()});
      });
  return roots;
}

void zone_graph::add_edges(const zone::dbm& from, const leg& exit, std::span<const model::participant> served,
                           const disjunction& pieces, const leg* before) {
  for (const conjunction& piece : pieces) {
    scratch_ = from;
    if (!scratch_.constrain(exit.guard) || (before != nullptr && !scratch_.constrain(piece)) ||
        !target_.describe(steps_, piece) || !target_.enter(scratch_, exit.resets))
      continue;
    target_.abstract(scratch_, [&](const zone::dbm& part) {
      if (++ordinal_ == wanted_) {
        found_ = {exit, {{target_.invariant(), target_.may_delay()}}};
        if (before != nullptr)
          found_.stays.insert(found_.stays.begin(), *before);
      } else if (const auto node = wanted_ ? std::nullopt : intern(codec_.encode(steps_.state()), part)) {
        (*visitor_)({*node, ordinal_, !exit.participants.empty(), served, exit.resets});
      }
    });
  }
}

void zone_graph::add_crossings(const disjunction& pieces) {
  for (const conjunction& through : pieces)
    if (zone::dbm z = current_; target_.describe(steps_, closure_of(through)) && target_.enter(z, {})) {
      const leg passage{target_.invariant(), target_.may_delay()};
      add_edges(z, {}, {}, pieces, &passage);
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
      add_edges(current_, {.guard = std::move(unable)}, std::array{model::participant{p, 0}}, pieces);
}

void zone_graph::for_each_edge(const edge_visitor& visit) {
  visitor_ = &visit;
  ordinal_ = 0;
  leg exit;
  for (const stepper::move& m : steps_.moves()) {
    if (scratch_ = current_; !scratch_.constrain(steps_.guard(m)))
      continue;
    steps_.fire(m);
    exit.guard.assign(steps_.guard(m).begin(), steps_.guard(m).end());
    exit.resets.assign(steps_.state().resets().begin(), steps_.state().resets().end());
    exit.participants.assign(steps_.participants(m).begin(), steps_.participants(m).end());
    if (target_.describe(steps_))
      add_edges(current_, exit, exit.participants, stay_pieces(steps_));
    steps_.state().undo();
  }
  const disjunction pieces = stay_pieces(steps_);
  if (pieces.size() > 1)
    add_crossings(pieces);
  if (rules_.fair)
    add_pauses(pieces);
  if (tick_)
    add_edges(current_, {.guard = {*tick_}, .resets = {{tick_->right, 0}}}, {}, pieces);
}

link zone_graph::link_of(node_id source, std::uint32_t ordinal) {
  visit(source);
  wanted_ = ordinal;
  for_each_edge({});
  wanted_.reset();
  return std::move(found_);
}

std::optional<conjunction> zone_graph::ending() {
  using end = model::persistence::ending;
  if (rules_.may_end == end::none || steps_.state().value(rules_.accept) == 0)
    return std::nullopt;
  // To wait for ever is fair only if no process can move after some time, which is a deadlock.
  const bool may_idle = rules_.may_end == end::idling && !rules_.fair && is_endless({}, steps_);
  const disjunction stuck = may_idle ? disjunction(1) : deadlock_in(steps_, current_)(true);
  if (stuck.empty())
    return std::nullopt;
  disjunction leaving;
  for (const conjunction& broken : outside(universe_, stay_pieces(steps_)))
    if (std::optional<conjunction> before = leading_into(broken, steps_))
      leaving.push_back(std::move(*before));
  for (const conjunction& piece : stuck)
    if (zone::dbm z = current_; z.constrain(piece))
      if (const disjunction staying = outside(z, leaving); !staying.empty())
        return joined(piece, staying[0]);
  return std::nullopt;
}

} // namespace tdmacheck::explore
