#include "proof/family.hpp"

#include "proof/walk.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

using form = typed::expression::form;
using type_form = typed::type::form;

[[noreturn]] void unsupported(const language::position& where, std::string_view what) {
  where.refuse("{} is not supported in a proof", what);
}

/// Whether `e` has the same value for all parameters.
bool is_plain_number(const typed::expression& e) {
  bool plain = true;
  typed::for_each_node(e, [&](const typed::expression& node) {
    if (node.kind == form::name)
      plain &= node.named->kind == symbol::role::constant && !node.named->is_symbolic &&
               node.named->initial && node.named->initial->kind == form::literal;
  });
  return plain;
}

/// The updates of the edges that receive on `channel`, and the bodies of all functions that they can call.
std::vector<const typed::statement*>
code_of_receivers(const typed::document& model, const typed::automaton& process, const symbol* channel) {
  std::vector<const typed::statement*> code;
  std::set<const symbol*> called;
  for (const typed::edge& edge : process.edges)
    if (receives_on(edge, channel) && edge.update) {
      code.push_back(&*edge.update);
      add_names(*edge.update, called);
    }
  called = with_names_in_functions(called, model);
  for (const symbol& each : model.nodes.symbols)
    if (each.code != nullptr && called.contains(&each))
      code.push_back(&each.code->body);
  return code;
}

/// All nodes that hear a broadcast are taken to update at once. That equals the real order if none touches
/// what another writes.
void require_independent(const typed::automaton& process, const std::vector<const typed::statement*>& code) {
  const auto is_own = [&](const typed::expression& place) {
    if (place.kind == form::element)
      return is_name_of(place.operands[1], node_parameter(process));
    return place.kind == form::name &&
           (place.named->owner == &process || place.named->kind == symbol::role::local);
  };
  std::set<const symbol*> written;
  for (const typed::statement* body : code)
    for_each_node_in(*body, [&](const typed::expression& e) {
      if (!is_assignment(e) || e.operands[0].of->is_real())
        return;
      if (!is_own(e.operands[0]))
        e.where.refuse("in a proof a receiver of a broadcast may only assign to its own variables");
      written.insert(typed::root_of(e.operands[0]));
    });
  for (const typed::statement* body : code)
    for_each_node_in(*body, [&](const typed::expression& e) {
      if (e.kind == form::element && written.contains(typed::root_of(e)) && !is_own(e))
        e.where.refuse("in a proof a receiver's update may not read what another receiver writes");
    });
}

void check_channel(const symbol& declared) {
  if (declared.of->leaf().urgent)
    unsupported(declared.where, "an urgent channel");
  if (declared.owner != nullptr)
    unsupported(declared.where, "a channel that is local to a process");
}

bool is_broadcast(const symbol& named) {
  return named.kind == symbol::role::variable && named.of->leaf().broadcast;
}

} // namespace

const symbol* node_parameter(const typed::automaton& process) {
  const std::vector<const symbol*>& parameters = process.name->maker->parameters;
  assert(parameters.size() <= 1);
  if (parameters.empty())
    return nullptr;
  return parameters[0];
}

const typed::expression* channel_index(const typed::edge& edge) {
  if (!edge.sync || edge.sync->channel.kind != form::element)
    return nullptr;
  return &edge.sync->channel.operands[1];
}

bool is_name_of(const typed::expression& e, const symbol* named) {
  return e.kind == form::name && e.named == named && e.operands.empty();
}

bool receives_on(const typed::edge& edge, const symbol* channel) {
  return edge.sync && !edge.sync->sends && typed::root_of(edge.sync->channel) == channel;
}

family::family(const script& proof)
    : ids(ids_of(proof).value_or(id_range{})), has_numbered_nodes(proof.background == nullptr),
      proof_(proof) {
  // First, since it says best why a model is no family.
  for (const typed::listed_process& listed : proof.model.system)
    check_process(listed);
  add_declarations(proof.model.globals, nullptr);
  for (const typed::listed_process& listed : proof.model.system)
    add_template(listed);
  std::ranges::sort(actions, {}, [](const action& a) { return a.named->name; });
  for (const action& each : actions)
    for (const typed::automaton* process : templates)
      if (is_broadcast(*each.named) && node_parameter(*process) != nullptr)
        require_independent(*process, code_of_receivers(proof.model, *process, each.named));
  if (has_numbered_nodes && ids_of(proof))
    id_holders = holders_of_ids(proof, ids);
}

bool family::action::is_on_array() const { return channel_index(*starters.front().edge) != nullptr; }

bool family::action::has_actor() const {
  const auto is_of_a_node = [](const labelled_edge& each) {
    return node_parameter(*each.process) != nullptr;
  };
  return is_on_array() || std::ranges::all_of(starters, is_of_a_node);
}

bool family::is_per_node(const typed::type& type) const {
  return type.kind == type_form::array && proof_.is_node_type(*type.index);
}

void family::check_constant(const symbol& constant) const {
  const typed::type* type = constant.of;
  if (constant.is_symbolic) {
    constexpr int most_dimensions = 2;
    for (int k = 0; k < most_dimensions && is_per_node(*type); ++k)
      type = type->element;
    if (!type->is_number())
      unsupported(constant.where, "leaving open a constant that is no number, or one for each id or pair");
    return;
  }
  if (!constant.initial)
    constant.where.refuse("the constant '{}' needs a value", constant.name);
  // Its list of values would fit only one size, and the model would not exist for the others.
  for (; type->kind == type_form::array; type = type->element)
    if (const auto& indices = type->index->values;
        indices && !(is_plain_number(indices->low) && is_plain_number(indices->high)))
      unsupported(constant.where, "a fixed table whose size may depend on a parameter");
}

void family::add_variable(const symbol& declared, const symbol* process) {
  const bool is_array = declared.of->kind == type_form::array;
  const typed::type& each = is_array ? *declared.of->element : *declared.of;
  const bool per_node = declared.owner != nullptr && node_parameter(*declared.owner) != nullptr;
  if (each.kind == type_form::array)
    unsupported(declared.where, "an array of arrays");
  if (is_array && !has_numbered_nodes && !is_per_node(*declared.of))
    unsupported(declared.where, "an array other than one with an element per node");
  if (each.kind == type_form::channel) {
    check_channel(declared);
    return;
  }
  if (is_array && per_node)
    unsupported(declared.where, "an array in each process of a family");
  if (is_array && declared.initial)
    unsupported(declared.where, "a list of initial values");
  variable added{
      .declared = &declared, .process = process, .per_node = per_node, .index = declared.of->index};
  switch (each.kind) {
  case type_form::integer: added.kind = variable::sort::integer; break;
  case type_form::boolean: added.kind = variable::sort::boolean; break;
  case type_form::clock: added.kind = variable::sort::clock; break;
  default: unsupported(declared.where, "a variable that is no integer, boolean or clock");
  }
  numbers_[&declared] = variables.size();
  variables.push_back(added);
}

void family::add_declarations(const typed::declarations& declared, const symbol* process) {
  if (!declared.priorities.empty())
    unsupported(declared.priorities[0].where, "a priority");
  for (const symbol* each : declared.symbols) {
    if (each->initial && each->initial->has_effects)
      unsupported(each->initial->where, "an initial value with side effects");
    if (each->of->is_real() || each->of->kind == typed::type::form::text) // The encoder refuses their use.
      continue;
    if (each->kind == symbol::role::constant)
      check_constant(*each);
    else if (each->kind == symbol::role::variable)
      add_variable(*each, process);
  }
}

bool family::selects_channel(const typed::edge& edge, const symbol* selected) const {
  const typed::expression* index = channel_index(edge);
  return index != nullptr && !edge.sync->sends && is_name_of(*index, selected) &&
         (has_numbered_nodes || proof_.is_node_type(*selected->of));
}

void family::add_edge(const symbol* listed, const typed::edge& edge) {
  const symbol* named = listed;
  if (edge.sync) {
    named = typed::root_of(edge.sync->channel);
    if (named == nullptr)
      unsupported(edge.sync->channel.where, "a choice between channels");
  }
  if (edge.sync && !edge.sync->sends) {
    // A broadcast must know who cannot hear it, which would be a claim on all values of the select.
    for (const symbol* selected : edge.selects)
      if (is_broadcast(*named) && !selects_channel(edge, selected))
        unsupported(selected->where, "a select by a receiver of a broadcast, other than of the channel,");
    return;
  }
  if (named->name == "delay" || named->name == "init")
    unsupported(edge.where, "an action called " + named->name);
  auto found = std::ranges::find(actions, named, &action::named);
  if (found == actions.end())
    found = actions.insert(found, {.named = named});
  found->starters.push_back({.process = listed->maker->body, .edge = &edge});
}

void family::check_process(const typed::listed_process& listed) const {
  const typed::process_maker& maker = *listed.named->maker;
  const language::position& declared = listed.named->where;
  if (listed.priority != 0)
    unsupported(listed.where, "a priority");
  if (maker.called != nullptr && !(maker.parameters.empty() && maker.body->name->maker->parameters.empty()))
    unsupported(declared, "an instance with arguments, instead of its template on the system line,");
  if (maker.parameters.empty())
    return;
  const symbol& id = *maker.parameters[0];
  if (maker.parameters.size() != 1 || id.kind != symbol::role::constant || !range_of(*id.of))
    unsupported(declared, "a template with other parameters than one constant id, such as int[1, N],");
  if (!proof_.is_node_type(*id.of))
    unsupported(id.where, "a second range of ids");
  constexpr std::int64_t most_nodes = 1'000;
  if (!ids.is_open() && (ids.count({}) < 1 || ids.count({}) > most_nodes))
    id.where.refuse("a family of fixed size must have from 1 to {} processes", most_nodes);
}

void family::add_template(const typed::listed_process& listed) {
  const typed::automaton& process = *listed.named->maker->body;
  if (std::ranges::count(templates, &process) != 0)
    unsupported(listed.where, "a second instance of a template without an id");
  templates.push_back(&process);
  numbers_[process.name] = variables.size();
  numbers_[listed.named] = variables.size();
  variables.push_back({.declared = process.name,
                       .kind = variable::sort::location,
                       .process = listed.named,
                       .per_node = node_parameter(process) != nullptr});
  add_declarations(process.locals, listed.named);
  for (const typed::edge& edge : process.edges)
    add_edge(listed.named, edge);
}

const family::action* family::find_action(std::string_view name) const {
  const auto found = std::ranges::find_if(actions, [&](const action& a) { return a.named->name == name; });
  if (found == actions.end())
    return nullptr;
  return &*found;
}

} // namespace tdmacheck::proof
