#include "model/detail/translator.hpp"

#include <algorithm>

namespace tdmacheck::model::detail {
namespace {

using type_form = data_type::form;
using role = typed::symbol::role;

type_ref share(data_type type) { return std::make_shared<const data_type>(std::move(type)); }

type_ref within_limits(data_type type, const position& where) {
  if (type.size > max_cells)
    where.refuse("this has more than the limit of {} elements", max_cells);
  return share(std::move(type));
}

/// Saturates, so that a size past every limit stays past it.
std::size_t count_of(interval range) {
  const std::uint64_t span = static_cast<std::uint64_t>(range.high) - static_cast<std::uint64_t>(range.low);
  return std::min<std::uint64_t>(span, UINT32_MAX) + 1;
}

std::int64_t default_value(interval range) {
  if (range.contains(0))
    return 0;
  return range.low;
}

template <class Test>
bool all_integers(const data_type& a, const data_type& b, const Test& agree) {
  if (a.kind != b.kind || a.size != b.size || a.urgent != b.urgent || a.broadcast != b.broadcast)
    return false;
  if (a.kind == type_form::array)
    return a.range == b.range && all_integers(*a.element, *b.element, agree);
  return agree(a.range, b.range) && std::ranges::equal(a.fields, b.fields, [&](const auto& x, const auto& y) {
           return all_integers(*x.type, *y.type, agree);
         });
}

} // namespace

type_ref integer_type(interval range) { return share({.range = range}); }

bool compatible(const data_type& a, const data_type& b) {
  return all_integers(a, b, [](interval, interval) { return true; });
}

bool fits_into(const data_type& inner, const data_type& outer) {
  return all_integers(inner, outer, [](interval part, interval whole) {
    return whole.low <= part.low && part.high <= whole.high;
  });
}

interval translator::domain_of(const typed::type& type) {
  if (type.kind == typed::type::form::boolean)
    return {0, 1};
  if (!type.values && type.wide)
    return {.low = -INT64_MAX, .high = INT64_MAX};
  if (!type.values) // UPPAAL's plain int
    return {.low = INT16_MIN, .high = INT16_MAX};
  const std::int64_t low = constant(type.values->low);
  const std::int64_t high = constant(type.values->high);
  if (low > high)
    type.where.refuse("the range [{}, {}] is empty, and an array needs a positive size", low, high);
  return {low, high};
}

type_ref translator::layout_of_array(const typed::type& type) {
  const type_ref element = layout_of(*type.element);
  const interval indices = layout_of(*type.index)->range;
  return within_limits({.kind = type_form::array,
                        .range = indices,
                        .element = element,
                        .size = count_of(indices) * element->size},
                       type.where);
}

type_ref translator::layout_of(const typed::type& type) {
  using form = typed::type::form;
  for (const frame* each : {current_, &globals_})
    if (const auto known = each->bindings.find(type.name); known != each->bindings.end())
      return known->second.storage.type;
  switch (type.kind) {
  case form::integer: return integer_type(domain_of(type));
  case form::boolean: return share({.range = domain_of(type), .is_boolean = true});
  case form::real: return share({.range = anything, .is_real = true});
  case form::text: return integer_type({});
  case form::clock: return share({.kind = type_form::clock});
  case form::channel:
    return share({.kind = type_form::channel, .urgent = type.urgent, .broadcast = type.broadcast});
  case form::array: return layout_of_array(type);
  case form::record: break;
  default: return share({.kind = type_form::nothing});
  }
  data_type record{.kind = type_form::record, .size = 0};
  for (const typed::type::field& part : type.fields) {
    const type_ref layout = layout_of(*part.of);
    record.fields.push_back({part.name, layout, record.size});
    record.size += layout->size;
  }
  return within_limits(std::move(record), type.where);
}

void translator::for_each_value(std::span<const typed::symbol* const> bound,
                                const std::function<void()>& body) {
  if (bound.empty())
    return body();
  constexpr std::size_t max_bound = 64;
  constexpr std::size_t cases_between_polls = 4096;
  const typed::symbol& first = *bound.front();
  // A later domain may depend on an earlier variable, which for this estimate has its least value.
  std::size_t combinations = 1;
  for (const typed::symbol* each : bound) {
    const interval domain = layout_of(*each->of)->range;
    current_->bindings[each].value = build_.number(domain.low);
    combinations = std::min(combinations * count_of(domain), max_expansions + 1);
  }
  if (expansions_ + combinations > max_expansions || bound.size() > max_bound)
    first.where.refuse("selects and quantifiers expand to more than the limit of {} cases", max_expansions);
  const interval domain = layout_of(*first.of)->range;
  for (std::size_t k = 0; k < count_of(domain); ++k) {
    if (++expansions_ % cases_between_polls == 0)
      limits_.check();
    build_.locate(first.where);
    current_->bindings[&first].value = build_.number(domain.low + static_cast<std::int64_t>(k));
    for_each_value(bound.subspan(1), body);
  }
}

void translator::add_cells(const data_type& type, cell::role kind) {
  if (type.kind == type_form::integer)
    net_.code.cells.push_back({type.range, kind});
  for (std::size_t k = 0; type.element && k < type.size; k += type.element->size)
    add_cells(*type.element, kind);
  for (const data_type::field& part : type.fields)
    add_cells(*part.type, kind);
}

place translator::allocate(const std::string& name, const type_ref& type, cell::role kind,
                           const position& where) {
  const data_type& leaf = type->leaf();
  std::size_t first = 0;
  if (leaf.kind == type_form::clock) {
    first = net_.clock_names.size();
    if (net_.clocks() + type->size > max_clocks)
      where.refuse("the model has more than the limit of {} clocks", max_clocks);
    for (std::size_t k = 0; k < type->size; ++k)
      net_.clock_names.push_back(name + type->path_to(k));
  } else if (leaf.kind == type_form::channel) {
    first = net_.channels.size();
    if (first + type->size > max_cells)
      where.refuse("the model has more than the limit of {} channels", max_cells);
    net_.channel_names.push_back({name, type, static_cast<channel_id>(first)});
    net_.channels.resize(first + type->size, {.urgent = leaf.urgent, .broadcast = leaf.broadcast});
  } else {
    first = net_.code.cells.size();
    if (first + type->size > max_cells)
      where.refuse("the model has more than the limit of {} integers", max_cells);
    net_.code.variables.push_back({name, type, static_cast<cell_id>(first)});
    add_cells(*type, kind);
    build_.evaluator().memory.resize(net_.code.cells.size());
  }
  build_.locate(where);
  return {build_.number(static_cast<std::int64_t>(first)), type};
}

term_id translator::assignment(const place& target, const typed::expression& e, const position& where) {
  const data_type& type = *target.type;
  if (e.kind == typed::expression::form::list) {
    if (type.element && e.operands.size() != count_of(type.range))
      e.where.refuse("the list has {} values where the type has {}", e.operands.size(), count_of(type.range));
    std::vector<term_id> steps;
    for (std::size_t k = 0; k < e.operands.size(); ++k) {
      const place part = type.element
                             ? element(target, build_.number(type.range.low + static_cast<std::int64_t>(k)))
                             : field(target, k);
      steps.push_back(assignment(part, e.operands[k], e.operands[k].where));
    }
    return build_.chain(opcode::sequence, steps);
  }
  if (e.of->is_aggregate()) {
    const place from = place_of(e);
    if (!compatible(type, *from.type))
      where.refuse("the two sides have different types");
    build_.locate(where);
    return build_.plain(opcode::copy, target.address, from.address, type.size);
  }
  if (type.kind == type_form::clock && e.of->is_time())
    return clock_assignment(target, e, where);
  const term_id stored = value(e);
  build_.locate(where);
  return build_.plain(type.kind == type_form::clock ? opcode::reset : opcode::store, target.address, stored);
}

term_id translator::default_assignment(const place& target) {
  const auto first = static_cast<std::size_t>(*build_.known(target.address));
  const std::span cells = std::span(net_.code.cells).subspan(first, target.type->size);
  if (std::ranges::all_of(cells, [](const cell& c) { return c.range.contains(0); }))
    return build_.plain(opcode::clear, target.address, program::zero, target.type->size);
  std::vector<term_id> steps;
  steps.reserve(cells.size());
  for (std::size_t k = 0; k < cells.size(); ++k)
    steps.push_back(build_.plain(opcode::store, build_.number(static_cast<std::int64_t>(first + k)),
                                 build_.number(default_value(cells[k].range))));
  return build_.chain(opcode::sequence, steps);
}

void translator::run_now(term_id update) {
  build_.evaluator().run(update);
  build_.evaluator().commit();
}

void translator::replace_constant(const typed::symbol& declared, const place& storage) {
  const auto given = given_.find(declared.name);
  if (declared.of->holds_real() || declared.of->kind == typed::type::form::text)
    declared.where.refuse("'{}' cannot be set, since only integers can", declared.name);
  if (declared.kind != role::constant || given->second.size() != storage.type->size)
    declared.where.refuse("'{}' is set from the configuration, so it must be a constant with {} value(s)",
                          declared.name, given->second.size());
  const auto first = static_cast<std::size_t>(constant(storage.address, declared.where));
  std::ranges::copy(given->second, &build_.evaluator().memory[first]);
  given_.erase(given);
}

void translator::declare_variable(const typed::symbol& declared) {
  const bool is_constant = declared.kind == role::constant || declared.of->is_real();
  const type_ref type = layout_of(*declared.of);
  const std::size_t first = net_.code.cells.size();
  const place storage = allocate(current_->prefix + declared.name, type,
                                 is_constant ? cell::role::constant : cell::role::state, declared.where);
  const std::size_t end = net_.code.cells.size();
  if (current_ == &globals_ && given_.contains(declared.name))
    replace_constant(declared, storage);
  else if (declared.initial)
    run_now(assignment(storage, *declared.initial, declared.initial->where));
  else if (declared.kind == role::constant)
    declared.where.refuse("the constant '{}' needs a value", declared.name);
  else if (end > first)
    run_now(default_assignment(storage));
  if (declared.is_meta && !is_constant && end > first)
    meta_variables_.push_back({.name = declared.name, .type = type, .first = static_cast<cell_id>(first)});
  const std::vector<std::int64_t>& memory = build_.evaluator().memory;
  for (std::size_t k = first; k < end; ++k)
    if (const interval range = net_.code.cells[k].range; !range.contains(memory[k]))
      declared.where.refuse("the initial value {} is outside the range [{}, {}] of {}", memory[k], range.low,
                            range.high, name_at(net_.code.variables, static_cast<cell_id>(k)));
  freeze_doubles(declared, storage);
  current_->bindings[&declared] = {.storage = storage, .in_state = !is_constant};
}

bool translator::has_empty_range(const typed::type& type) {
  if (current_->bindings.contains(type.name) || globals_.bindings.contains(type.name))
    return false;
  if (type.kind == typed::type::form::array)
    return has_empty_range(*type.index) || has_empty_range(*type.element);
  if (type.values)
    return constant(type.values->low) > constant(type.values->high);
  return std::ranges::any_of(type.fields, [&](const auto& part) { return has_empty_range(*part.of); });
}

void translator::declare_type(const typed::symbol& declared) {
  current_->bindings.erase(&declared); // An update's own typedef can depend on what its edge selects.
  if (has_empty_range(*declared.of))   // It is refused where it is used.
    return;
  const type_ref layout = layout_of(*declared.of);
  current_->bindings[&declared].storage.type = layout;
}

void translator::declare(const typed::declarations& declared) {
  for (const typed::symbol* each : declared.symbols) {
    if (each->kind == role::type)
      declare_type(*each);
    else if (each->kind == role::function)
      declare_function(*each);
    else
      declare_variable(*each);
  }
  for (const typed::priority_order& order : declared.priorities)
    set_priorities(order);
}

} // namespace tdmacheck::model::detail
