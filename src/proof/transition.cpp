#include "proof/transition.hpp"

#include "proof/execution.hpp"

#include <algorithm>
#include <cassert>
#include <memory>

namespace tdmacheck::proof {
namespace {

using sort = family::variable::sort;
using labelled_edge = family::labelled_edge;

/// What a process knows of itself.
environment inside(const typed::automaton& process, const z3::expr& node) {
  if (node_parameter(process) == nullptr)
    return {};
  return environment{}.with(node_parameter(process), node);
}

bool is_from_committed(const labelled_edge& along) {
  return along.process->locations[along.edge->source].committed;
}

std::vector<labelled_edge> edges_receiving(const typed::automaton& process, const symbol* channel) {
  std::vector<labelled_edge> edges;
  for (const typed::edge& edge : process.edges)
    if (receives_on(edge, channel))
      edges.push_back({.process = &process, .edge = &edge});
  return edges;
}

} // namespace

/// What the receivers of one template make of a broadcast.
struct transition::reception {
  std::vector<labelled_edge> edges;
  symbolic_state from;
  std::vector<chosen_move> senders;
  /// For each node, the edge that it takes if several are enabled.
  z3::func_decl choice;
};

transition::transition(encoder& encode, std::string_view action) : encode_(encode), terms_(encode.terms) {
  for (const family::variable& v : encode_.model.variables) {
    const std::string name = qualified_name(*v.declared);
    if (v.is_indexed()) {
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

z3::expr transition::location(const symbolic_state& state, const typed::automaton& process,
                              const z3::expr& node) const {
  return state[encode_.model.number_of(process.name)](node);
}

void transition::start() {
  for (std::size_t k = 0; k < after.size(); ++k)
    after[k] = [this, &v = encode_.model.variables[k]](const z3::expr& u) {
      if (v.declared->owner == nullptr)
        return encode_.initial_value(v, {});
      return encode_.initial_value(v, inside(*v.declared->owner, u));
    };
  before = after;
}

void transition::wait() {
  delay = terms_.fresh("delay", terms_.z.real_sort());
  guards_.push_back(*delay > 0);
  leaves_committed_ = terms_.z.bool_val(false);
  for (std::size_t k = 0; k < after.size(); ++k)
    if (encode_.model.variables[k].kind == sort::clock)
      after[k] = [old = before[k], waited = *delay](const z3::expr& u) { return old(u) + waited; };
}

transition::move transition::move_along(const labelled_edge& along, const z3::expr& node) {
  environment names = inside(*along.process, node);
  for (const symbol* selected : along.edge->selects)
    if (encode_.model.selects_channel(*along.edge, selected))
      names.bound.emplace(selected, actor.value());
    else
      names.bound.emplace(selected, encode_.any_value_of(*selected));
  return {.along = along, .node = node, .names = std::move(names)};
}

z3::expr transition::enabled(const move& made, polarity sign) {
  const typed::edge& edge = *made.along.edge;
  environment in = made.names;
  in.now = &before;
  z3::expr result = location(before, *made.along.process, made.node) == static_cast<int>(edge.source);
  for (const symbol* selected : edge.selects)
    result = both(result, encode_.in_domain(*selected->of, in.bound.at(selected), in));
  if (const typed::expression* written = channel_index(edge)) {
    const z3::expr index = encode_.index(*edge.sync->channel.operands[0].of->index, *written, in);
    if (!edge.sync->sends || !z3::eq(index, *actor))
      result = result && index == *actor;
  }
  if (edge.guard)
    result = result && encode_.truth(*edge.guard, in, sign);
  return result;
}

/// The state after the move.
symbolic_state transition::taken(const move& made, symbolic_state from) {
  const typed::edge& edge = *made.along.edge;
  if (edge.update)
    execution(encode_, made.names, from).run(*edge.update);
  const cell location{.variable = encode_.model.number_of(made.along.process->name), .node = made.node};
  write(from, encode_.model, location, terms_.z.int_val(edge.target));
  return from;
}

/// Adds to the step that exactly one of `edges` is taken, by `node` if it is an edge of the family.
std::vector<transition::chosen_move> transition::choose_among(const std::vector<labelled_edge>& edges,
                                                              const z3::expr& node) {
  const z3::expr choice = terms_.fresh("edge", terms_.z.int_sort());
  guards_.push_back(0 <= choice && choice < static_cast<int>(edges.size()));
  const symbolic_state from = after;
  std::vector<chosen_move> options;
  for (const labelled_edge& along : edges) {
    const z3::expr is_chosen = choice == static_cast<int>(options.size());
    const move made = move_along(along, node);
    guards_.push_back(z3::implies(is_chosen, enabled(made, polarity::asserted)));
    if (is_from_committed(along))
      leaves_committed_ = *leaves_committed_ || is_chosen;
    symbolic_state changed = taken(made, from);
    if (!options.empty())
      for (std::size_t v = 0; v < changed.size(); ++v)
        changed[v] = [is_chosen, value = std::move(changed[v]), other = std::move(after[v])](
                         const z3::expr& u) { return z3::ite(is_chosen, value(u), other(u)); };
    after = std::move(changed);
    options.push_back({.is_chosen = is_chosen, .made = made});
    moves_.push_back(options.back());
  }
  return options;
}

void transition::name_actor(const family::action& action) {
  const auto sends_on_its_own = [](const labelled_edge& along) {
    const symbol* id = node_parameter(*along.process);
    return id != nullptr && is_name_of(*channel_index(*along.edge), id);
  };
  if (!action.has_actor())
    return;
  if (!action.is_on_array() || std::ranges::all_of(action.starters, sends_on_its_own))
    actor = starter_;
  else if (encode_.proof.is_node_type(*action.named->of->index))
    actor = terms_.fresh_node("channel");
  else
    actor = terms_.fresh("channel", terms_.z.int_sort());
}

/// Any process takes any of the edges that start the action, and then the receivers follow.
void transition::act(const family::action& action) {
  assert(!action.starters.empty());
  leaves_committed_ = terms_.z.bool_val(false);
  starter_ = terms_.fresh_node("actor");
  name_actor(action);
  const std::vector<chosen_move> senders = choose_among(action.starters, *starter_);
  if (!action.starters.front().edge->sync)
    return;
  if (!action.named->of->leaf().broadcast) {
    shake_hands(action, senders);
    return;
  }
  for (const typed::automaton* process : encode_.model.templates)
    receive(*process, action.named, senders);
}

/// No process hears itself.
z3::expr transition::is_sender(const typed::automaton& process, const z3::expr& node,
                               const std::vector<chosen_move>& senders) {
  z3::expr sends = terms_.z.bool_val(false);
  for (const chosen_move& sender : senders)
    if (sender.made.along.process == &process)
      sends = sends || sender.is_chosen;
  if (sends.is_false() || node_parameter(process) == nullptr)
    return sends;
  return sends && node == *starter_;
}

/// On a binary channel, one other process receives.
void transition::shake_hands(const family::action& action, const std::vector<chosen_move>& senders) {
  std::vector<labelled_edge> edges;
  for (const typed::automaton* process : encode_.model.templates)
    std::ranges::copy(edges_receiving(*process, action.named), std::back_inserter(edges));
  const z3::expr partner = terms_.fresh_node("partner");
  for (const chosen_move& receiver : choose_among(edges, partner))
    guards_.push_back(!(receiver.is_chosen && is_sender(*receiver.made.along.process, partner, senders)));
}

/// The process takes the edge that `choice` names if that is enabled, else the last enabled one, else none.
/// A node changes only its own share of a variable, so in a family `index` is also the node that receives.
z3::expr transition::received(const reception& heard, std::size_t variable, const z3::expr& index) {
  const typed::automaton& process = *heard.edges.front().process;
  z3::expr node = encode_.no_node;
  z3::expr exists = terms_.z.bool_val(true);
  if (node_parameter(process) != nullptr) {
    node = index;
    exists = terms_.is_node(node);
  }
  const z3::expr old = heard.from[variable](index);
  struct option {
    int edge;
    z3::expr possible;
    z3::expr value;
  };
  std::vector<option> options;
  for (const labelled_edge& along : heard.edges) {
    const move made = move_along(along, node);
    const z3::expr possible = both(exists, enabled(made, polarity::mixed));
    const z3::expr value = taken(made, heard.from)[variable](index);
    options.push_back(
        {.edge = static_cast<int>(along.edge - process.edges.data()), .possible = possible, .value = value});
  }
  z3::expr result = old;
  for (const option& each : options)
    if (!z3::eq(each.value, result))
      result = z3::ite(each.possible, each.value, result);
  for (const option& each : options)
    if (!z3::eq(each.value, result))
      result = z3::ite(each.possible && heard.choice(node) == each.edge, each.value, result);
  const z3::expr sends = is_sender(process, node, heard.senders);
  if (!sends.is_false() && !z3::eq(result, old))
    result = z3::ite(sends, old, result);
  return result;
}

void transition::receive(const typed::automaton& process, const symbol* channel,
                         const std::vector<chosen_move>& senders) {
  const std::vector<labelled_edge> edges = edges_receiving(process, channel);
  if (edges.empty())
    return;
  if (std::ranges::any_of(edges, is_from_committed)) {
    const z3::expr witness = terms_.fresh_node("committed");
    for (const labelled_edge& along : edges)
      if (is_from_committed(along))
        leaves_committed_ = *leaves_committed_ || (enabled(move_along(along, witness), polarity::mixed) &&
                                                   !is_sender(process, witness, senders));
  }
  const z3::func_decl choice =
      terms_.fresh_function("choice." + process.name->name, {terms_.node_sort}, terms_.z.int_sort());
  const auto heard = std::make_shared<const reception>(
      reception{.edges = edges, .from = after, .senders = senders, .choice = choice});

  // Each node's value is built once, or the work would multiply with each template that receives.
  struct answer {
    /// Kept so that its number is not given to another term.
    z3::expr node;
    z3::expr value;
  };
  for (std::size_t v = 0; v < after.size(); ++v)
    if (node_parameter(process) == nullptr || encode_.model.variables[v].is_indexed())
      after[v] = [this, heard, v, known = std::make_shared<std::map<unsigned, answer>>()](const z3::expr& u) {
        auto found = known->find(u.id());
        if (found == known->end())
          found = known->emplace(u.id(), answer{u, received(*heard, v, u)}).first;
        return found->second.value;
      };
}

/// The process is at one of its locations, which lets the step happen and whose invariant holds.
void transition::add_conditions_of(const typed::automaton& process, const z3::expr& node,
                                   std::vector<z3::expr>& all) {
  const z3::expr at = location(before, process, node);
  all.push_back(0 <= at && at < static_cast<int>(process.locations.size()));
  for (std::size_t number = 0; number < process.locations.size(); ++number) {
    const typed::location& place = process.locations[number];
    const int k = static_cast<int>(number);
    if (place.is_branchpoint || (place.urgent && delay))
      all.push_back(at != k);
    if (place.committed && leaves_committed_)
      all.push_back(at != k || *leaves_committed_);
    if (!place.invariant)
      continue;
    for (const symbolic_state* state : {&before, &after}) {
      environment in = inside(process, node);
      in.now = state;
      const z3::expr holds = encode_.truth(*place.invariant, in, polarity::asserted);
      all.push_back(z3::implies(location(*state, process, node) == k, holds));
    }
  }
}

std::vector<z3::expr> transition::conditions() {
  std::vector<z3::expr> all = guards_;
  // Once more, since a quantifier in a guard now has all node terms to run over.
  for (const chosen_move& each : moves_)
    add_once(all, z3::implies(each.is_chosen, enabled(each.made, polarity::asserted)));
  for (const typed::automaton* process : encode_.model.templates)
    if (node_parameter(*process) == nullptr)
      add_conditions_of(*process, encode_.no_node, all);
  for (const z3::expr& u : terms_.node_terms()) {
    std::vector<z3::expr> of_node;
    for (const typed::automaton* process : encode_.model.templates)
      if (node_parameter(*process) != nullptr)
        add_conditions_of(*process, u, of_node);
    for (const z3::expr& condition : of_node)
      all.push_back(provided(terms_.is_node(u), condition));
  }
  return all;
}

void require_encodable(const script& proof, const family& model) {
  std::vector<std::string_view> actions{initial_action};
  for (const family::action& action : model.actions)
    actions.emplace_back(action.named->name);
  for (const std::string_view action : actions) {
    term_factory terms = terms_for(model, std::nullopt, products::uninterpreted);
    encoder encode(proof, model, terms);
    transition step(encode, action);
    const z3::expr node = terms.fresh_node("node");
    for (const auto& variable : step.after)
      variable(node);
    step.conditions();
  }
}

} // namespace tdmacheck::proof
