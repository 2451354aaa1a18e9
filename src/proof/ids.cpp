#include "proof/ids.hpp"

#include "proof/closure.hpp"
#include "proof/walk.hpp"

#include <cassert>

namespace tdmacheck::proof {
namespace {

using language::syntax::op;
using typed::expression;
using form = expression::form;

/// A number, or a constant plus a number.
struct shifted {
  const symbol* constant = nullptr;
  std::int64_t offset = 0;
};

std::optional<shifted> as_shifted(const expression& e) {
  // So that no sum overflows.
  constexpr std::int64_t largest = std::int64_t{1} << 32;
  if (e.kind == form::literal && -largest <= e.value && e.value <= largest)
    return shifted{.offset = e.value};
  if (e.kind == form::name && e.named->kind == symbol::role::constant && e.named->owner == nullptr &&
      e.of->kind == typed::type::form::integer)
    return shifted{.constant = e.named};
  if (e.kind != form::arithmetic || (e.operation != op::add && e.operation != op::subtract))
    return std::nullopt;
  std::optional<shifted> left = as_shifted(e.operands[0]);
  const std::optional<shifted> right = as_shifted(e.operands[1]);
  if (!left || !right || right->constant != nullptr)
    return std::nullopt;
  if (e.operation == op::add)
    left->offset += right->offset;
  else
    left->offset -= right->offset;
  return left;
}

/// With the value of a fixed constant in place of its name.
std::optional<shifted> settled(const std::optional<shifted>& bound) {
  if (!bound || bound->constant == nullptr || bound->constant->is_symbolic || !bound->constant->initial)
    return bound;
  std::optional<shifted> value = as_shifted(*bound->constant->initial);
  if (value)
    value->offset += bound->offset;
  return value;
}

bool holds_every_id(const typed::type& type, const id_range& ids) {
  if (!type.values)
    return true;
  const std::optional<shifted> low = settled(as_shifted(type.values->low));
  const std::optional<shifted> high = settled(as_shifted(type.values->high));
  const std::optional<shifted> last = settled(shifted{.constant = ids.size, .offset = ids.last_offset});
  if (!low || !high || !last || low->constant != nullptr || low->offset > ids.first)
    return false;
  const bool is_as_wide_as_int = high->constant == nullptr && high->offset >= INT16_MAX;
  return is_as_wide_as_int || (high->constant == last->constant && high->offset >= last->offset);
}

/// Where each value is copied to as it is.
class copies {
public:
  explicit copies(const typed::document& model) {
    const auto add_node = [&](const expression& e) { add_assignment_or_call(e); };
    for (const symbol& each : model.nodes.symbols) {
      if (each.initial)
        add(*each.initial, &each);
      if (each.code == nullptr)
        continue;
      for_each_node_in(each.code->body, add_node);
      for_each_statement(each.code->body, [&](const typed::statement& s) {
        if (s.kind == typed::statement::form::leave && !s.expressions.empty())
          add(s.expressions[0], &each);
      });
    }
    for (const typed::listed_process& listed : model.system)
      for (const typed::edge& edge : listed.named->maker->body->edges) {
        if (edge.guard)
          typed::for_each_node(*edge.guard, add_node);
        if (edge.update)
          for_each_node_in(*edge.update, add_node);
      }
  }

  uses<const symbol*> targets;

private:
  void add(const expression& value, const symbol* target) {
    if (value.kind == form::conditional) {
      add(value.operands[1], target);
      add(value.operands[2], target);
    } else if (value.kind == form::call) {
      targets[value.operands[0].named].insert(target);
    } else if (const symbol* source = typed::root_of(value)) {
      targets[source].insert(target);
    }
  }

  void add_assignment_or_call(const expression& e) {
    if (e.kind == form::assign && typed::root_of(e.operands[0]) != nullptr)
      add(e.operands[1], typed::root_of(e.operands[0]));
    if (e.kind == form::call)
      for (std::size_t k = 1; k < e.operands.size(); ++k)
        add(e.operands[k], e.operands[0].named->code->parameters[k - 1]);
  }
};

} // namespace

std::int64_t id_range::count(const model::constants& values) const {
  std::int64_t last = last_offset;
  if (is_open()) {
    last += values.at(size->name).at(0);
  } else if (size != nullptr) {
    assert(size->initial && size->initial->kind == form::literal);
    last += size->initial->value;
  }
  return last - first + 1;
}

model::constants id_range::with_count(std::int64_t nodes, model::constants values) const {
  if (is_open())
    values.insert({size->name, {first + nodes - 1 - last_offset}});
  return values;
}

std::optional<id_range> range_of(const typed::type& type) {
  if (!type.values)
    return std::nullopt;
  const std::optional<shifted> low = as_shifted(type.values->low);
  const std::optional<shifted> high = as_shifted(type.values->high);
  if (!low || !high || low->constant != nullptr)
    return std::nullopt;
  return id_range{.first = low->offset, .size = high->constant, .last_offset = high->offset};
}

std::optional<id_range> ids_of(const script& proof) {
  if (proof.background != nullptr)
    return id_range{.size = proof.model.names->find(node_count_name), .last_offset = -1};
  for (const typed::listed_process& listed : proof.model.system)
    if (!listed.named->maker->parameters.empty())
      return range_of(*listed.named->maker->parameters[0]->of);
  return std::nullopt;
}

std::set<const symbol*> holders_of_ids(const script& proof, const id_range& ids) {
  std::set<const symbol*> sources;
  for (const typed::listed_process& listed : proof.model.system) {
    sources.insert(listed.named->maker->parameters.begin(), listed.named->maker->parameters.end());
    for (const typed::edge& edge : listed.named->maker->body->edges)
      for (const symbol* selected : edge.selects)
        if (range_of(*selected->of) == ids)
          sources.insert(selected);
  }
  std::set<const symbol*> holders = closure_of(sources, copies(proof.model).targets);
  // In the order of the text, so that the same one is named in every run.
  for (const symbol& each : proof.model.nodes.symbols)
    if (holders.contains(&each) && each.of != nullptr && !holds_every_id(each.of->leaf(), ids))
      each.where.refuse("'{}' is given the id of a process, but its range does not hold every id", each.name);
  return holders;
}

} // namespace tdmacheck::proof
