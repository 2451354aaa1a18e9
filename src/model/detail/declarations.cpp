#include "model/detail/translator.hpp"

#include <algorithm>

namespace tdmacheck::model::detail {
namespace {

using form = meaning::form;
using type_form = data_type::form;

type_ref share(data_type type) { return std::make_shared<const data_type>(std::move(type)); }

std::size_t depth_of(const data_type& type) {
  std::size_t deepest = type.element ? depth_of(*type.element) : 0;
  for (const data_type::field& part : type.fields)
    deepest = std::max(deepest, depth_of(*part.type));
  return deepest + 1;
}

type_ref within_limits(data_type type, const position& where) {
  constexpr std::size_t max_type_depth = 32;
  if (type.size > max_cells)
    where.refuse("this has more than the limit of {} elements", max_cells);
  if (depth_of(type) > max_type_depth)
    where.refuse("arrays and structs nest deeper than the limit of {} levels", max_type_depth);
  return share(std::move(type));
}

/// Saturates, so that a size past every limit stays past it.
std::size_t count_of(interval range) {
  const std::uint64_t span = static_cast<std::uint64_t>(range.high) - static_cast<std::uint64_t>(range.low);
  return std::min<std::uint64_t>(span, UINT32_MAX) + 1;
}

} // namespace

type_ref integer_type(interval range, bool bounded) { return share({.range = range, .bounded = bounded}); }

bool compatible(const data_type& a, const data_type& b, bool exactly) {
  if (a.kind != b.kind || a.size != b.size || a.urgent != b.urgent || a.broadcast != b.broadcast)
    return false;
  if (a.kind == type_form::array)
    return a.range == b.range && compatible(*a.element, *b.element, exactly);
  return (!exactly || a.range == b.range) &&
         std::ranges::equal(a.fields, b.fields, [&](const auto& x, const auto& y) {
           return compatible(*x.type, *y.type, exactly);
         });
}

void translator::define(scope& in, const std::string& name, const position& where, meaning what) {
  if (!in.names.emplace(name, std::move(what)).second)
    where.refuse("'{}' is declared twice", name);
}

type_ref translator::type_of(const syntax::type& written, const scope& in) {
  using base = syntax::type::base;
  if ((written.urgent || written.broadcast) && written.kind != base::channel)
    written.where.refuse("only a channel can be urgent or broadcast");
  switch (written.kind) {
  case base::integer:
  case base::scalar: {
    if (written.range.empty()) // UPPAAL keeps only variables to 16 bits.
      return integer_type(written.constant ? interval{-INT64_MAX, INT64_MAX} : interval{INT16_MIN, INT16_MAX},
                          false);
    const std::int64_t first = constant(written.range[0], in);
    const interval range = written.kind == base::scalar ? interval{0, std::max<std::int64_t>(first, 0) - 1}
                                                        : interval{first, constant(written.range[1], in)};
    if (range.low > range.high)
      written.where.refuse("the range [{}, {}] is empty", range.low, range.high);
    return integer_type(range);
  }
  case base::boolean: return share({.range = {0, 1}, .bounded = true, .boolean = true});
  case base::clock: return share({.kind = type_form::clock});
  case base::channel:
    return share({.kind = type_form::channel, .urgent = written.urgent, .broadcast = written.broadcast});
  case base::nothing: return share({.kind = type_form::nothing});
  case base::real: return share({.kind = type_form::real});
  case base::named: {
    const meaning named = lookup(written.name, written.where, in);
    if (named.kind != form::type)
      written.where.refuse("'{}' is not a type", written.name);
    return named.type;
  }
  default: break;
  }
  data_type record{.kind = type_form::record, .size = 0};
  for (const syntax::variable& part : written.fields) {
    const type_ref type = type_of(part, in);
    if (type->leaf().kind != type_form::integer && type->leaf().kind != type_form::record)
      part.where.refuse("only integers, booleans, arrays and structs are supported in a struct");
    record.fields.push_back({part.name, type, record.size});
    record.size += type->size;
  }
  return within_limits(std::move(record), written.where);
}

type_ref translator::type_of(const syntax::variable& declared, const scope& in) {
  type_ref type = type_of(declared.of, in);
  for (auto dimension = declared.dimensions.rbegin(); dimension != declared.dimensions.rend(); ++dimension) {
    const meaning size = resolve(*dimension, in);
    interval indices{0, -1};
    if (size.kind != form::type)
      indices.high =
          std::max<std::int64_t>(constant(as_number(size, dimension->where), dimension->where), 0) - 1;
    else if (size.type->bounded)
      indices = size.type->range;
    if (indices.low > indices.high)
      dimension->where.refuse("an array needs a positive size or a bounded integer type");
    type = within_limits(
        {.kind = type_form::array, .range = indices, .element = type, .size = count_of(indices) * type->size},
        dimension->where);
  }
  return type;
}

interval translator::domain_of(const syntax::variable& bound, const scope& in) {
  const type_ref type = type_of(bound, in);
  if (!type->bounded)
    bound.where.refuse("'{}' must range over a bounded integer type, such as int[0,3]", bound.name);
  return type->range;
}

void translator::for_each_value(std::span<const syntax::variable> bound, const scope& in,
                                const std::function<void(const scope&)>& body) {
  if (bound.empty())
    return body(in);
  const syntax::variable& first = bound.front();
  const interval domain = domain_of(first, in);
  std::size_t combinations = 1;
  for (const syntax::variable& each : bound)
    combinations = std::min(combinations * count_of(domain_of(each, in)), max_expansions + 1);
  if (expansions_ + combinations > max_expansions || bound.size() > 64)
    first.where.refuse("selects and quantifiers expand to more than the limit of {} cases", max_expansions);
  scope inner{&in, in.prefix};
  for (std::size_t k = 0; k < count_of(domain); ++k) {
    if (++expansions_ % 4096 == 0)
      limits_.check();
    build_.locate(first.where);
    inner.names[first.name] = {.term = build_.number(domain.low + static_cast<std::int64_t>(k))};
    for_each_value(bound.subspan(1), inner, body);
  }
}

void translator::add_cells(const data_type& type, cell::role role) {
  if (type.kind == type_form::integer)
    net_.code.cells.push_back({type.range, role});
  for (std::size_t k = 0; type.element && k < type.size; k += type.element->size)
    add_cells(*type.element, role);
  for (const data_type::field& part : type.fields)
    add_cells(*part.type, role);
}

meaning translator::allocate(const std::string& name, const type_ref& type, cell::role role,
                             const position& where) {
  const data_type& leaf = type->leaf();
  if (leaf.kind == type_form::real)
    return {.kind = form::real};
  if (leaf.kind == type_form::nothing)
    where.refuse("a variable cannot be void");
  const bool is_clock = leaf.kind == type_form::clock;
  const bool is_channel = leaf.kind == type_form::channel;
  if ((is_clock || is_channel) && role != cell::role::state)
    where.refuse("a clock or channel cannot be constant, local to a function or passed by value");
  const std::size_t first = is_clock     ? net_.clock_names.size()
                            : is_channel ? net_.channels.size()
                                         : net_.code.cells.size();
  if (is_clock && net_.clocks() + type->size > max_clocks)
    where.refuse("the model has more than the limit of {} clocks", max_clocks);
  if (first + type->size > max_cells)
    where.refuse("the model has more than the limit of {} {}", max_cells,
                 is_channel ? "channels" : "integers");

  if (is_clock) {
    for (std::size_t k = 0; k < type->size; ++k)
      net_.clock_names.push_back(name + type->path_to(k));
  } else if (is_channel) {
    net_.channel_names.push_back({name, type, static_cast<channel_id>(first)});
    net_.channels.resize(first + type->size, {leaf.urgent, leaf.broadcast});
  } else {
    net_.code.variables.push_back({name, type, static_cast<cell_id>(first)});
    add_cells(*type, role);
    build_.evaluator().memory.resize(net_.code.cells.size());
  }
  build_.locate(where);
  return {.kind = form::object,
          .term = build_.number(static_cast<std::int64_t>(first)),
          .type = type,
          .in_state = role == cell::role::state};
}

term_id translator::initialisation(const meaning& target, const syntax::expression& e, const scope& in) {
  if (e.kind != syntax::op::list || target.kind == form::real)
    return target.kind == form::real ? program::zero : assign(target, resolve(e, in), e.where);
  const data_type& type = *target.type;
  const std::size_t expected = type.element ? count_of(type.range) : type.fields.size();
  if (e.operands.size() != expected)
    e.where.refuse("the list has {} values where the type has {}", e.operands.size(), expected);
  std::vector<term_id> steps;
  for (std::size_t k = 0; k < expected; ++k) {
    const meaning part = type.element
                             ? element(target, build_.number(type.range.low + static_cast<std::int64_t>(k)))
                             : field(target, type.fields[k]);
    steps.push_back(initialisation(part, e.operands[k], in));
  }
  return build_.chain(opcode::sequence, steps);
}

void translator::declare_variable(const syntax::variable& declared, scope& in) {
  const bool is_constant = declared.of.constant;
  const type_ref type = type_of(declared, in);
  const std::size_t first = net_.code.cells.size();
  meaning variable = allocate(in.prefix + declared.name, type,
                              is_constant ? cell::role::constant : cell::role::state, declared.where);
  machine& evaluator = build_.evaluator();
  if (const auto given = given_.find(declared.name); &in == &global_ && given != given_.end()) {
    if (!is_constant || given->second.size() != net_.code.cells.size() - first)
      declared.where.refuse("'{}' is set from the configuration, so it must be a constant with {} value(s)",
                            declared.name, given->second.size());
    std::ranges::copy(given->second, &evaluator.memory[first]);
    given_.erase(given);
  } else if (declared.initialiser) {
    if (type->leaf().kind == type_form::clock)
      declared.where.refuse("a clock starts at 0; an initial value is not supported");
    evaluator.run(initialisation(variable, *declared.initialiser, in));
    evaluator.commit();
  } else if (is_constant) {
    declared.where.refuse("the constant '{}' needs a value", declared.name);
  }
  for (std::size_t k = first; k < net_.code.cells.size(); ++k)
    if (const interval range = net_.code.cells[k].range; !range.contains(evaluator.memory[k]))
      declared.where.refuse("the initial value {} is outside the range [{}, {}] of {}", evaluator.memory[k],
                            range.low, range.high, name_at(net_.code.variables, static_cast<cell_id>(k)));
  variable.read_only = is_constant;
  define(in, declared.name, declared.where, std::move(variable));
}

void translator::declare(const syntax::declaration& declared, scope& in) {
  using kind = syntax::declaration::form;
  const syntax::variable& subject = declared.subject;
  switch (declared.kind) {
  case kind::variable: return declare_variable(subject, in);
  case kind::type:
    return define(in, subject.name, subject.where, {.kind = form::type, .type = type_of(subject, in)});
  case kind::function: return declare_function(declared, in);
  case kind::priorities: return set_priorities(declared, in);
  case kind::instance:
    // Only what is declared already can be instantiated, which rules out a cycle.
    lookup(declared.expressions[0].operands[0].name, declared.expressions[0].where, in);
    [[fallthrough]];
  case kind::process:
    return define(in, subject.name, subject.where, {.kind = form::process_template, .declared = &declared});
  }
}

} // namespace tdmacheck::model::detail
