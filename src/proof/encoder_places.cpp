// The encoder's part that finds what a name, element or field stands for.

#include "proof/conversions.hpp"
#include "proof/encoder.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::proof {
namespace {

using typed::expression;
using form = expression::form;

/// The name at the root of a place, then each element or field on the way to it.
std::vector<const expression*> path_to(const expression& place) {
  std::vector<const expression*> path{&place};
  while (path.back()->kind == form::element || path.back()->kind == form::field)
    path.push_back(path.back()->operands.data());
  std::ranges::reverse(path);
  return path;
}

const symbolic_state& current_state(const environment& in, const language::position& where) {
  if (in.now == nullptr)
    where.refuse("only parameters can stand here, not a variable or location");
  return *in.now;
}

} // namespace

void encoder::add_symbolic(const symbol& constant, const model::constants& fixed) {
  assert(constant.is_symbolic && constant.owner == nullptr);
  z3::context& z = terms.z;
  const std::string& name = constant.name;
  const bool is_boolean = constant.of->leaf().kind == typed::type::form::boolean;
  const z3::sort range = is_boolean ? z.bool_sort() : z.int_sort();
  std::vector<z3::sort> domain;
  for (const typed::type* type = constant.of; type->element != nullptr; type = type->element)
    domain.push_back(terms.node_sort);
  if (!domain.empty())
    constants_.tables.emplace(name, terms.fresh_function(name, domain, range));
  else if (fixed.contains(name))
    constants_.numbers.emplace(name, z.int_val(fixed.at(name)[0]));
  else if (is_boolean)
    constants_.numbers.emplace(name, terms.fresh(name, range));
  else
    constants_.numbers.emplace(name, terms.fresh_parameter(name));
}

std::vector<z3::expr> encoder::values_of(const symbol* constant) {
  assert(constant->is_symbolic);
  if (constants_.numbers.contains(constant->name))
    return {constants_.numbers.at(constant->name)};
  const z3::func_decl& table = constants_.tables.at(constant->name);
  assert(table.arity() <= 2);
  std::vector<z3::expr> values;
  for (const z3::expr& row : terms.node_terms()) {
    if (table.arity() == 1) {
      values.push_back(table(row));
      continue;
    }
    for (const z3::expr& column : terms.node_terms())
      values.push_back(table(row, column));
  }
  return values;
}

environment encoder::around(const expression& name, const environment& in) {
  if (name.operands.empty() || node_parameter(*name.named->owner) == nullptr)
    return in;
  return in.with(node_parameter(*name.named->owner), node(name.operands[0].operands[0], in));
}

cell encoder::cell_of(const expression& place, const environment& in) {
  const std::vector<const expression*> path = path_to(place);
  const expression& name = *path[0];
  if (name.kind != form::name || name.named->kind != symbol::role::variable || place.of->is_aggregate())
    unsupported(place);
  const std::size_t variable = model.number_of(name.named);
  if (path.size() > 1)
    return {.variable = variable, .node = index(*name.of->index, place.operands[1], in)};
  if (model.variables[variable].per_node)
    return {.variable = variable, .node = around(name, in).bound.at(node_parameter(*name.named->owner))};
  return {.variable = variable, .node = no_node};
}

/// An index out of range is a run-time error, of which nothing is known.
z3::expr encoder::read_cell(const cell& place, const symbolic_state& state) {
  const family::variable& v = model.variables[place.variable];
  z3::expr stored = state[place.variable](place.node);
  z3::expr exists = terms.z.bool_val(true);
  if (v.index != nullptr)
    exists = in_domain(*v.index, place.node, {});
  else if (v.per_node)
    exists = terms.is_node(place.node);
  if (exists.is_true())
    return stored;
  return z3::ite(exists, stored, terms.fresh("outside", sort_of(v)));
}

z3::expr encoder::read_symbolic(const expression& place, const environment& in) {
  const std::vector<const expression*> path = path_to(place);
  const std::string& name = path[0]->named->name;
  if (path.size() == 1)
    return constants_.numbers.at(name);
  z3::expr_vector nodes(terms.z);
  for (const expression* step : std::span(path).subspan(1))
    nodes.push_back(node(step->operands[1], in));
  return constants_.tables.at(name)(nodes);
}

/// The part of the constant's `initial` value to which `path` leads. An index out of range is a run-time
/// error, of which nothing is known.
z3::expr encoder::select(const expression& initial, std::span<const expression* const> path,
                         const environment& inside, const environment& in) {
  if (path.empty())
    return value(initial, inside);
  const expression& step = *path[0];
  if (initial.kind != form::list)
    unsupported(step);
  if (step.kind == form::field)
    return select(initial.operands[static_cast<std::size_t>(step.value)], path.subspan(1), inside, in);
  const std::optional<typed::type::range>& indices = initial.of->index->values;
  z3::expr first_index = terms.z.int_val(0);
  if (indices)
    first_index = integer(indices->low, inside);
  const z3::expr offset = integer(step.operands[1], in) - first_index;
  z3::expr result = terms.fresh("outside", terms.z.int_sort());
  for (std::size_t k = 0; k < initial.operands.size(); ++k)
    result = chosen(offset == static_cast<int>(k), select(initial.operands[k], path.subspan(1), inside, in),
                    result, step.where);
  return result;
}

z3::expr encoder::read_fixed(const expression& place, const environment& in) {
  const std::vector<const expression*> path = path_to(place);
  const environment inside{.bound = around(*path[0], in).bound};
  return select(*path[0]->named->initial, std::span(path).subspan(1), inside, in);
}

z3::expr encoder::read(const expression& place, const environment& in) {
  const expression& name = *path_to(place)[0];
  if (name.kind != form::name || !(place.of->is_number() || place.of->is_time()))
    unsupported(place);
  const symbol& named = *name.named;
  if (named.kind == symbol::role::variable) {
    const symbolic_state& now = current_state(in, place.where);
    return read_cell(cell_of(place, in), now);
  }
  if (named.is_symbolic)
    return read_symbolic(place, in);
  if (named.initial && proof.is_of_theory(named))
    return of_theory(name, {});
  if (named.initial && named.kind != symbol::role::local)
    return read_fixed(place, in);
  // What is left is a parameter, a local variable, or bound by a quantifier or select.
  if (&name != &place)
    unsupported(place);
  return around(name, in).bound.at(&named);
}

z3::expr encoder::is_at_location(const expression& e, const environment& in) {
  const symbolic_state& now = current_state(in, e.where);
  const expression& process = e.operands[0];
  cell location{.variable = model.number_of(process.named), .node = no_node};
  if (!process.operands.empty())
    location.node = node(process.operands[0], in);
  return read_cell(location, now) == terms.z.int_val(e.value);
}

} // namespace tdmacheck::proof
