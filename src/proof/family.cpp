#include "proof/family.hpp"

#include <algorithm>

namespace tdmacheck::proof {
namespace {

using syntax::op;
using base = syntax::type::base;
using declared = syntax::declaration::form;

[[noreturn]] void unsupported(const language::position& where, std::string_view what) {
  where.refuse("{} is not supported in a proof for all numbers of nodes", what);
}

bool is_name(const syntax::expression& e, std::string_view name) {
  return e.kind == op::name && e.name == name;
}
bool is_literal(const syntax::expression& e, std::int64_t value) {
  return e.kind == op::literal && e.value == value;
}

bool ranges_over_nodes(const syntax::type& type) {
  return type.kind == base::integer && type.range.size() == 2 && is_literal(type.range[0], 0) &&
         type.range[1].kind == op::subtract && is_name(type.range[1].operands[0], "N") &&
         is_literal(type.range[1].operands[1], 1);
}

} // namespace

int location_number(const syntax::declaration& process, const std::string& name,
                    const language::position& where) {
  const auto found = std::ranges::find(process.locations, name, &syntax::location::name);
  if (found == process.locations.end())
    where.refuse("{} has no location or variable '{}'", process.subject.name, name);
  return static_cast<int>(found - process.locations.begin());
}

bool family::is_node_type(const syntax::type& type) const {
  return ranges_over_nodes(type) ||
         (type.kind == base::named && (type.name.empty() || type.name == node_type));
}

bool family::is_per_node(const syntax::variable& v) const {
  return v.dimensions.size() == 1 && (is_name(v.dimensions[0], "N") || is_name(v.dimensions[0], node_type));
}

void family::declare(const syntax::declaration& d, const syntax::declaration* owner) {
  const syntax::variable& v = d.subject;
  const std::string key = owner != nullptr ? owner->subject.name + "." + v.name : v.name;
  const bool is_parameter = std::ranges::count(scalar_parameters, key) != 0 || key == "tsn" || key == "link";
  const syntax::type* type = &v.of;
  if (const auto alias = type_names_.find(type->name);
      type->kind == base::named && alias != type_names_.end() && alias->second->dimensions.empty())
    type = &alias->second->of;

  if (d.kind == declared::priorities || d.kind == declared::instance)
    unsupported(d.expressions[0].where,
                d.kind == declared::priorities ? "a priority" : "an explicit instance");
  if (d.kind == declared::type && owner == nullptr && node_type.empty() && v.dimensions.empty() &&
      ranges_over_nodes(v.of))
    node_type = v.name;
  else if (d.kind == declared::type && owner == nullptr)
    type_names_[v.name] = &v;
  else if (d.kind == declared::type)
    unsupported(v.where, "a type local to a process");
  else if (is_parameter && (d.kind != declared::variable || !v.of.constant))
    v.where.refuse("'{}' is set from the configuration, so it must be a constant", v.name);
  else if (d.kind == declared::function || (d.kind == declared::variable && v.of.constant && !is_parameter))
    fixed[key] = &d;
  if (d.kind != declared::variable || v.of.constant)
    return;

  if (type->kind == base::channel) {
    if (!type->broadcast || type->urgent || !is_per_node(v) || owner != nullptr)
      unsupported(v.where, "a channel other than a global, non-urgent broadcast channel per node");
    return channels_.push_back(v.name);
  }
  if (!v.dimensions.empty() && (owner != nullptr || !is_per_node(v)))
    unsupported(v.where, "an array other than a global one with an element per node");
  if (!v.dimensions.empty() && v.initialiser)
    unsupported(v.where, "a list of initial values");
  if (type->kind != base::integer && type->kind != base::boolean && type->kind != base::clock)
    unsupported(v.where, "a variable that is no integer, boolean or clock");
  using sort = variable::sort;
  variables.push_back({key,
                       type->kind == base::clock     ? sort::clock
                       : type->kind == base::boolean ? sort::boolean
                                                     : sort::integer,
                       owner != nullptr || !v.dimensions.empty(), owner, &v});
}

void family::add_template(const syntax::declaration& process) {
  if (process.parameters.size() != 1 || !is_node_type(process.parameters[0].of) ||
      !process.parameters[0].of.constant)
    unsupported(process.subject.where, "a process whose only parameter is not a constant node");
  templates.push_back(&process);
  variables.push_back({process.subject.name, variable::sort::location, true, &process, nullptr});
  for (const syntax::declaration& local : process.locals)
    declare(local, &process);
  for (const syntax::location& l : process.locations)
    if (l.committed)
      unsupported(l.where, "a committed location");
  for (const syntax::edge& e : process.edges) {
    if (e.sync &&
        (e.sync->channel.kind != op::index || std::ranges::count(channels_, root_name(e.sync->channel)) == 0))
      unsupported(e.sync->channel.where,
                  "a synchronisation other than on a node's element of a channel array");
    const bool receives = e.sync && !e.sync->sends;
    if (!e.selects.empty() && (!receives || e.selects.size() > 1 || !is_node_type(e.selects[0].of) ||
                               !is_name(e.sync->channel.operands[1], e.selects[0].name)))
      unsupported(e.selects[0].where, "a select other than of the node that a receiver hears");
    if (receives)
      continue;
    if (e.sync && !is_name(e.sync->channel.operands[1], process.parameters[0].name))
      unsupported(e.sync->channel.where, "sending on another node's channel");
    const std::string name = e.sync ? root_name(e.sync->channel) : process.subject.name;
    if (name == "delay" || name == "init")
      unsupported(e.source.where, "an action called " + name);
    auto found = std::ranges::find(actions, name, &action::name);
    (found == actions.end() ? actions.emplace_back(action{name, {}}) : *found)
        .starters.emplace_back(&process, &e);
  }
}

family::family(const syntax::document& model) {
  for (const syntax::declaration& d : model.declarations)
    declare(d, nullptr);
  if (model.system.size() > 1)
    unsupported(model.system[1][0].where, "a priority");
  for (const syntax::identifier& listed : model.system.at(0)) {
    const auto found =
        std::ranges::find(model.declarations, listed.name, [](const auto& d) { return d.subject.name; });
    if (found == model.declarations.end() || found->kind != declared::process ||
        find_variable(listed.name) != nullptr)
      listed.where.refuse("'{}' is not a process, or is listed twice", listed.name);
    add_template(*found);
  }
  std::ranges::sort(actions, {}, &action::name);
}

const family::variable* family::find_variable(std::string_view key) const {
  const auto found = std::ranges::find(variables, key, &variable::key);
  return found == variables.end() ? nullptr : &*found;
}

const family::action* family::find_action(std::string_view name) const {
  const auto found = std::ranges::find(actions, name, &action::name);
  return found == actions.end() ? nullptr : &*found;
}

bool family::reads_state(const syntax::expression& e) const {
  const auto callee = fixed.find(e.name);
  return (e.kind == op::name && (find_variable(e.name) != nullptr ||
                                 (callee != fixed.end() && callee->second->kind == declared::function))) ||
         std::ranges::any_of(e.operands,
                             [&](const syntax::expression& operand) { return reads_state(operand); });
}

} // namespace tdmacheck::proof
