#include "proof/transition.hpp"

#include <algorithm>
#include <cassert>
#include <memory>
#include <set>

namespace tdmacheck::proof {
namespace {

using typed::expression;
using form = expression::form;
using sort = family::variable::sort;

void add_assignments(const expression& e, std::vector<const expression*>& out) {
  if (e.kind == form::sequence) {
    for (const expression& step : e.operands)
      add_assignments(step, out);
    return;
  }
  if (e.of->is_real() && !e.has_effects)
    return;
  if ((e.kind != form::assign && e.kind != form::modify && e.kind != form::modify_after) || e.of->is_real())
    e.where.refuse("in a proof an update must be an assignment to an integer, boolean or clock");
  out.push_back(&e);
}

void add_assignments(const typed::statement& s, std::vector<const expression*>& out) {
  if (s.kind != typed::statement::form::evaluate && s.kind != typed::statement::form::block)
    s.where.refuse("in a proof an update must be a list of assignments");
  for (const expression& e : s.expressions)
    add_assignments(e, out);
  for (const typed::statement& part : s.body)
    add_assignments(part, out);
}

/// In the order in which they run.
std::vector<const expression*> assignments_of(const typed::edge& edge) {
  std::vector<const expression*> all;
  if (edge.update)
    add_assignments(*edge.update, all);
  return all;
}

/// All receivers of one template are taken to update at once. That equals the real order if none touches what
/// another writes.
void require_independent(const typed::automaton& process, const symbol* channel) {
  const auto is_own = [&](const expression& place) {
    if (place.kind == form::element)
      return is_name_of(place.operands[1], node_parameter(process));
    return place.kind == form::name && place.named->owner == &process;
  };
  std::vector<const expression*> updates;
  for (const typed::edge& edge : process.edges)
    if (receives_on(edge, channel))
      std::ranges::copy(assignments_of(edge), std::back_inserter(updates));
  std::set<const symbol*> written;
  for (const expression* update : updates) {
    if (!is_own(update->operands[0]))
      update->where.refuse("in a proof a receiver may only assign to its own node's variables");
    written.insert(typed::root_of(update->operands[0]));
  }
  for (const expression* update : updates)
    typed::for_each_node(*update, [&](const expression& e) {
      if (e.kind == form::call && e.operands[0].named->code->reads_state)
        e.where.refuse("in a proof a receiver's update may not call a function that reads variables");
      if (e.kind == form::element && written.contains(typed::root_of(e)) && !is_own(e))
        e.where.refuse("in a proof a receiver's update may not read what another receiver writes");
    });
}

} // namespace

/// What the receivers of one template make of a broadcast.
struct transition::reception {
  const typed::automaton* process;
  const symbol* channel;
  symbolic_state from;
  /// Whether the sender is of this template too, and so does not listen.
  z3::expr sends;
  /// For each node, the edge that it takes if several are enabled.
  z3::func_decl choice;
};

transition::transition(encoder& encode, std::string_view action) : encode_(encode), terms_(encode.terms) {
  for (const family::variable& v : encode_.model.variables) {
    const std::string name = qualified_name(*v.declared);
    if (v.per_node) {
      const z3::func_decl unknown = terms_.fresh_function(name, {terms_.node_sort}, encode_.sort_of(v));
      before.emplace_back([unknown](const z3::expr& u) { return unknown(u); });
    } else {
      before.emplace_back(
          [unknown = terms_.fresh(name, encode_.sort_of(v))](const z3::expr&) { return unknown; });
    }
  }
  after = before;
  if (action == initial_action)
    start();
  else if (action == delay_action)
    wait();
  else if (const family::action* found = encode_.model.find_action(action))
    act(*found);
  else if (!action.empty())
    throw std::logic_error("the model has no such action");
}

environment transition::inside(const typed::automaton& process, const typed::edge* edge,
                               const symbolic_state& state, const z3::expr& node) {
  environment in = environment{.now = &state}.with(node_parameter(process), node);
  if (edge != nullptr && !edge->selects.empty()) {
    // A family's only select is that of the node which a receiver hears.
    assert(edge->selects.size() == 1 && actor);
    in.bound.emplace(edge->selects[0], *actor);
  }
  return in;
}

z3::expr transition::location(const symbolic_state& state, const typed::automaton& process,
                              const z3::expr& node) const {
  return state[encode_.model.number_of(process.name)](node);
}

void transition::start() {
  for (std::size_t k = 0; k < after.size(); ++k)
    after[k] = [this, &v = encode_.model.variables[k]](const z3::expr& u) {
      environment in;
      if (v.declared->owner != nullptr)
        in.bound.emplace(node_parameter(*v.declared->owner), u);
      return encode_.initial_value(v, in);
    };
  before = after;
}

void transition::wait() {
  delay = terms_.fresh("delay", terms_.z.real_sort());
  guards_.push_back(*delay > 0);
  for (std::size_t k = 0; k < after.size(); ++k)
    if (encode_.model.variables[k].kind == sort::clock)
      after[k] = [old = before[k], waited = *delay](const z3::expr& u) { return old(u) + waited; };
}

z3::expr transition::enabled(const typed::automaton& process, const typed::edge& edge, const z3::expr& node) {
  const environment in = inside(process, &edge, before, node);
  z3::expr result = location(before, process, node) == static_cast<int>(edge.source);
  if (edge.sync && !edge.sync->sends)
    result = result && encode_.node(edge.sync->channel.operands[1], in) == *actor;
  if (edge.guard)
    result = result && encode_.truth(*edge.guard, in);
  return result;
}

/// The state after `node` takes `edge`. Each assignment sees those before it.
symbolic_state transition::taken(const typed::automaton& process, const typed::edge& edge,
                                 symbolic_state from, const z3::expr& node) {
  const auto write = [&](const cell& target, const z3::expr& value) {
    const bool per_node = encode_.model.variables[target.variable].per_node;
    from[target.variable] = [old = from[target.variable], at = target.node, value,
                             per_node](const z3::expr& u) {
      if (!per_node || z3::eq(u, at))
        return value;
      return z3::ite(u == at, value, old(u));
    };
  };
  for (const expression* update : assignments_of(edge)) {
    const environment in = inside(process, &edge, from, node);
    const cell target = encode_.cell_of(update->operands[0], in);
    write(target, encode_.stored_by(*update, in));
  }
  write({.variable = encode_.model.number_of(process.name), .node = node}, terms_.z.int_val(edge.target));
  return from;
}

/// Any node takes any of the edges that start the action, and then each template's receivers follow.
void transition::act(const family::action& action) {
  assert(!action.starters.empty());
  actor = terms_.fresh_node("actor");
  const z3::expr starter = terms_.fresh("edge", terms_.z.int_sort());
  guards_.push_back(0 <= starter && starter < static_cast<int>(action.starters.size()));
  for (std::size_t k = 0; k < action.starters.size(); ++k) {
    const family::starter& first = action.starters[k];
    const z3::expr is_chosen = starter == static_cast<int>(k);
    guards_.push_back(z3::implies(is_chosen, enabled(*first.process, *first.edge, *actor)));
    const symbolic_state changed = taken(*first.process, *first.edge, before, *actor);
    if (k == 0) {
      after = changed;
      continue;
    }
    for (std::size_t v = 0; v < after.size(); ++v)
      after[v] = [is_chosen, value = changed[v], other = after[v]](const z3::expr& u) {
        return z3::ite(is_chosen, value(u), other(u));
      };
  }
  for (const typed::automaton* process : encode_.model.templates)
    if (std::ranges::any_of(process->edges,
                            [&](const typed::edge& e) { return receives_on(e, action.named); }))
      receive(*process, action, starter);
}

/// The node takes the edge that `choice` names if that is enabled, else the last enabled one, else none.
z3::expr transition::received(const reception& heard, std::size_t variable, const z3::expr& node) {
  const typed::automaton& process = *heard.process;
  const z3::expr old = heard.from[variable](node);
  struct option {
    int edge;
    z3::expr possible;
    z3::expr value;
  };
  std::vector<option> options;
  for (std::size_t k = 0; k < process.edges.size(); ++k)
    if (const typed::edge& edge = process.edges[k]; receives_on(edge, heard.channel)) {
      const z3::expr possible = enabled(process, edge, node);
      const z3::expr value = taken(process, edge, heard.from, node)[variable](node);
      options.push_back({.edge = static_cast<int>(k), .possible = possible, .value = value});
    }
  z3::expr result = old;
  for (const option& each : options)
    if (!z3::eq(each.value, result))
      result = z3::ite(each.possible, each.value, result);
  for (const option& each : options)
    if (!z3::eq(each.value, result))
      result = z3::ite(each.possible && heard.choice(node) == each.edge, each.value, result);
  if (!heard.sends.is_false() && !z3::eq(result, old))
    result = z3::ite(heard.sends && node == *actor, old, result);
  return result;
}

void transition::receive(const typed::automaton& process, const family::action& action,
                         const z3::expr& starter) {
  require_independent(process, action.named);
  z3::expr sends = terms_.z.bool_val(false);
  for (std::size_t k = 0; k < action.starters.size(); ++k)
    if (action.starters[k].process == &process)
      sends = sends || starter == static_cast<int>(k);
  const z3::func_decl choice =
      terms_.fresh_function("choice." + process.name->name, {terms_.node_sort}, terms_.z.int_sort());
  const auto heard = std::make_shared<const reception>(reception{
      .process = &process, .channel = action.named, .from = after, .sends = sends, .choice = choice});

  // Each node's value is built once, or the work would multiply with each template that receives.
  struct answer {
    /// Kept so that its number is not given to another term.
    z3::expr node;
    z3::expr value;
  };
  for (std::size_t v = 0; v < after.size(); ++v)
    if (encode_.model.variables[v].per_node)
      after[v] = [this, heard, v, known = std::make_shared<std::map<unsigned, answer>>()](const z3::expr& u) {
        auto found = known->find(u.id());
        if (found == known->end())
          found = known->emplace(u.id(), answer{u, received(*heard, v, u)}).first;
        return found->second.value;
      };
}

std::vector<z3::expr> transition::conditions() {
  std::vector<z3::expr> all = guards_;
  for (const z3::expr& u : terms_.node_terms())
    for (const typed::automaton* process : encode_.model.templates) {
      const z3::expr at = location(before, *process, u);
      all.push_back(0 <= at && at < static_cast<int>(process->locations.size()));
      for (std::size_t number = 0; number < process->locations.size(); ++number) {
        const typed::location& place = process->locations[number];
        const int k = static_cast<int>(number);
        if (place.is_branchpoint || (place.urgent && delay))
          all.push_back(at != k);
        if (!place.invariant)
          continue;
        for (const symbolic_state* state : {&before, &after}) {
          const z3::expr holds =
              encode_.truth(*place.invariant, inside(*process, nullptr, *state, u), polarity::asserted);
          all.push_back(z3::implies(location(*state, *process, u) == k, holds));
        }
      }
    }
  return all;
}

void require_encodable(const script& proof, const family& model) {
  std::vector<std::string_view> actions{initial_action};
  for (const family::action& action : model.actions)
    actions.emplace_back(action.named->name);
  for (const std::string_view action : actions) {
    term_factory terms(std::nullopt, products::uninterpreted);
    encoder encode(proof, model, terms);
    transition step(encode, action);
    const z3::expr node = terms.fresh_node("node");
    for (const auto& variable : step.after)
      variable(node);
    step.conditions();
  }
}

} // namespace tdmacheck::proof
