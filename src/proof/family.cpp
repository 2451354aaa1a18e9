#include "proof/family.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

using form = typed::expression::form;
using type_form = typed::type::form;

[[noreturn]] void unsupported(const language::position& where, std::string_view what) {
  where.refuse("{} is not supported in a proof for all numbers of nodes", what);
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

} // namespace

const symbol* node_parameter(const typed::automaton& process) {
  assert(process.name->maker->parameters.size() == 1);
  return process.name->maker->parameters[0];
}

bool is_name_of(const typed::expression& e, const symbol* named) {
  return e.kind == form::name && e.named == named && e.operands.empty();
}

bool receives_on(const typed::edge& edge, const symbol* channel) {
  return edge.sync && !edge.sync->sends && typed::root_of(edge.sync->channel) == channel;
}

family::family(const script& proof) : proof_(proof) {
  add_declarations(proof.model.globals);
  for (const typed::listed_process& listed : proof.model.system)
    add_template(listed);
  std::ranges::sort(actions, {}, [](const action& a) { return a.named->name; });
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
      unsupported(constant.where, "leaving open a constant that is no number, or one for each node or pair");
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

void family::add_variable(const symbol& declared) {
  const bool is_array = declared.of->kind == type_form::array;
  const typed::type& each = is_array ? *declared.of->element : *declared.of;
  const bool is_global_per_node = is_per_node(*declared.of) && declared.owner == nullptr;
  if (declared.of->leaf().kind == type_form::channel) {
    if (!each.broadcast || each.urgent || !is_global_per_node)
      unsupported(declared.where, "a channel other than a global, non-urgent broadcast channel per node");
    return;
  }
  if (is_array && (!is_global_per_node || each.kind == type_form::array))
    unsupported(declared.where, "an array other than a global one with an element per node");
  if (is_array && declared.initial)
    unsupported(declared.where, "a list of initial values");
  variable added{.declared = &declared, .per_node = is_array || declared.owner != nullptr};
  switch (each.kind) {
  case type_form::integer: added.kind = variable::sort::integer; break;
  case type_form::boolean: added.kind = variable::sort::boolean; break;
  case type_form::clock: added.kind = variable::sort::clock; break;
  default: unsupported(declared.where, "a variable that is no integer, boolean or clock");
  }
  numbers_[&declared] = variables.size();
  variables.push_back(added);
}

void family::add_declarations(const typed::declarations& declared) {
  if (!declared.priorities.empty())
    unsupported(declared.priorities[0].where, "a priority");
  for (const symbol* each : declared.symbols) {
    if (each->initial && each->initial->has_effects)
      unsupported(each->initial->where, "an initial value with side effects");
    if (each->of->is_real()) // Nothing that the checker follows can depend on one.
      continue;
    if (each->kind == symbol::role::constant)
      check_constant(*each);
    else if (each->kind == symbol::role::variable)
      add_variable(*each);
  }
}

void family::add_edge(const typed::automaton& process, const typed::edge& edge) {
  const symbol* named = process.name;
  const typed::expression* index = nullptr;
  if (edge.sync) {
    const typed::expression& channel = edge.sync->channel;
    if (channel.kind != form::element || channel.operands[0].kind != form::name)
      unsupported(channel.where, "a synchronisation other than on a node's element of a channel array");
    named = channel.operands[0].named;
    index = &channel.operands[1];
  }
  const bool receives = edge.sync && !edge.sync->sends;
  const bool selects_the_sender = receives && edge.selects.size() == 1 &&
                                  proof_.is_node_type(*edge.selects[0]->of) &&
                                  is_name_of(*index, edge.selects[0]);
  if (!edge.selects.empty() && !selects_the_sender)
    unsupported(edge.selects[0]->where, "a select other than of the node that a receiver hears");
  if (receives)
    return;
  if (index != nullptr && !is_name_of(*index, node_parameter(process)))
    unsupported(edge.sync->channel.where, "sending on another node's channel");
  if (named->name == "delay" || named->name == "init")
    unsupported(edge.where, "an action called " + named->name);
  auto found = std::ranges::find(actions, named, &action::named);
  if (found == actions.end())
    found = actions.insert(found, {.named = named});
  found->starters.push_back({.process = &process, .edge = &edge});
}

void family::add_template(const typed::listed_process& listed) {
  const typed::process_maker& maker = *listed.named->maker;
  if (listed.priority != 0)
    unsupported(listed.where, "a priority");
  if (maker.called != nullptr)
    unsupported(listed.named->where, "an explicit instance");
  if (maker.parameters.size() != 1 || !proof_.is_node_type(*maker.parameters[0]->of) ||
      maker.parameters[0]->kind != symbol::role::constant)
    unsupported(listed.named->where, "a process whose only parameter is not a constant node, int[0, N - 1],");
  const typed::automaton& process = *maker.body;
  templates.push_back(&process);
  numbers_[process.name] = variables.size();
  variables.push_back({.declared = process.name, .kind = variable::sort::location, .per_node = true});
  add_declarations(process.locals);
  for (const typed::location& l : process.locations)
    if (l.committed)
      unsupported(l.where, "a committed location");
  for (const typed::edge& edge : process.edges)
    add_edge(process, edge);
}

const family::action* family::find_action(std::string_view name) const {
  const auto found = std::ranges::find_if(actions, [&](const action& a) { return a.named->name == name; });
  if (found == actions.end())
    return nullptr;
  return &*found;
}

} // namespace tdmacheck::proof
