#include "model/detail/translator.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::model::detail {
namespace {

using form = meaning::form;
using type_form = data_type::form;

/// The names that UPPAAL declares for every model.
const scope& built_in() {
  static const scope names = [] {
    scope s;
    for (const auto& [name, range] : {std::pair<const char*, interval>{"int8_t", {INT8_MIN, INT8_MAX}},
                                      {"uint8_t", {0, UINT8_MAX}},
                                      {"int16_t", {INT16_MIN, INT16_MAX}},
                                      {"uint16_t", {0, UINT16_MAX}},
                                      {"int32_t", {INT32_MIN, INT32_MAX}}})
      s.names[name] = {.kind = form::type, .type = integer_type(range)};
    for (const char* name : {"assert", "abs"})
      s.names[name] = {.kind = form::function};
    for (const char* name : {"random", "random_normal", "random_poisson", "fabs", "sqrt", "pow", "exp", "ln",
                             "log", "sin", "cos", "tan", "floor", "ceil", "round", "fmin", "fmax", "fmod"})
      s.names[name] = {.kind = form::real};
    return s;
  }();
  return names;
}

/// Whether the formula is one conjunction of clock constraints in every discrete state.
bool is_convex(const formula& f) {
  const auto timed =
      std::ranges::count_if(f.parts, [](const formula& p) { return p.kind != formula::form::test; });
  return (f.kind != formula::form::any || timed < 2) && std::ranges::all_of(f.parts, is_convex);
}

} // namespace

void translator::translate(const syntax::document& written, const constants& given) try {
  given_ = given;
  build_.locate(written.start);
  predefined_.outer = &built_in();
  for (const auto& [name, value] : {std::pair<const char*, std::int64_t>{"INT8_MIN", INT8_MIN},
                                    {"INT8_MAX", INT8_MAX},
                                    {"UINT8_MAX", UINT8_MAX},
                                    {"INT16_MIN", INT16_MIN},
                                    {"INT16_MAX", INT16_MAX},
                                    {"UINT16_MAX", UINT16_MAX},
                                    {"INT32_MIN", INT32_MIN},
                                    {"INT32_MAX", INT32_MAX}})
    predefined_.names[name] = {.term = build_.number(value)};
  global_.outer = &predefined_;

  for (const syntax::declaration& declared : written.declarations)
    declare(declared, global_);
  if (!given_.empty())
    written.start.refuse("the model must declare the constant '{}', which is to be set",
                         given_.begin()->first);
  for (std::size_t level = 0; level < written.system.size(); ++level)
    for (const syntax::identifier& listed : written.system[level])
      add_processes(listed, static_cast<int>(level));
  add_vectors(written);
  net_.initial_memory = build_.evaluator().memory;
} catch (const fault& failure) {
  throw input_error("{}", failure.what());
}

formula translator::query_predicate(const syntax::expression& e, bool negated) try {
  in_query_ = true;
  formula f = condition(e, global_);
  net_.initial_memory.resize(net_.code.cells.size());
  return negated ? build_.negation(std::move(f)) : f;
} catch (const fault& failure) {
  throw input_error("{}", failure.what());
}

term_id translator::query_integer(const syntax::expression& e) {
  in_query_ = true;
  const term_id result = number(e, global_);
  net_.initial_memory.resize(net_.code.cells.size());
  return result;
}

void translator::set_priorities(const syntax::declaration& declared, const scope& in) {
  // Levels count from that of `default`, which is the lowest unless it is listed.
  int default_level = -1;
  for (std::size_t level = 0; level < declared.expressions.size(); ++level)
    for (const syntax::expression& e : declared.expressions[level].operands)
      if (e.kind == syntax::op::literal)
        default_level = static_cast<int>(level);
  for (std::size_t level = 0; level < declared.expressions.size(); ++level)
    for (const syntax::expression& e : declared.expressions[level].operands) {
      if (e.kind == syntax::op::literal)
        continue;
      const meaning listed = resolve(e, in);
      if (listed.kind != form::object || listed.type->leaf().kind != type_form::channel)
        e.where.refuse("only a channel can have a priority here");
      const auto first = static_cast<std::size_t>(constant(listed.term, e.where));
      for (std::size_t k = 0; k < listed.type->size; ++k)
        net_.channels[first + k].priority = static_cast<int>(level) - default_level;
    }
}

void translator::add_vectors(const syntax::document& written) {
  std::map<std::string, process_id> ids;
  for (const process& p : net_.processes)
    ids.emplace(p.name, ids.size());
  std::set<std::pair<process_id, event_id>> joint;
  for (const std::vector<syntax::vector_part>& parts : written.vectors) {
    std::vector<vector_part>& added = net_.vectors.emplace_back();
    for (const syntax::vector_part& part : parts) {
      const event_id event = events_.emplace(part.event, events_.size() + 1).first->second;
      added.push_back({ids.at(part.process.name), event, part.weak});
      joint.emplace(added.back().process, event);
    }
  }
  for (process_id p = 0; p < net_.processes.size(); ++p)
    for (edge& e : net_.processes[p].edges)
      if (joint.contains({p, e.event}))
        e.kind = edge::action::joint;
}

void translator::add_processes(const syntax::identifier& listed, int priority) {
  const meaning named = lookup(listed.name, listed.where, global_);
  if (named.kind != form::process_template)
    listed.where.refuse("'{}' is not a process", listed.name);
  const std::vector<syntax::variable>& free = named.declared->parameters;
  for_each_value(free, global_, [&](const scope& values) {
    std::vector<meaning> arguments;
    std::vector<std::string> texts;
    for (const syntax::variable& parameter : free) {
      arguments.push_back(lookup(parameter.name, parameter.where, values));
      texts.push_back(std::to_string(constant(arguments.back().term, parameter.where)));
    }
    const std::string name =
        free.empty() ? listed.name : fmt::format("{}({})", listed.name, join(texts, ","));
    if (process_scopes_.contains(name))
      listed.where.refuse("the process {} is listed twice", name);
    if (net_.processes.size() == max_processes)
      listed.where.refuse("the system has more than the limit of {} processes", max_processes);
    instantiate(*named.declared, std::move(arguments), name, priority);
  });
}

void translator::bind(const syntax::variable& parameter, meaning argument, scope& in) {
  const type_ref type = type_of(parameter, in);
  const bool is_variable = argument.kind == form::object && !argument.read_only;
  if (type->leaf().kind == type_form::real) {
    argument = {.kind = form::real};
  } else if ((parameter.reference && (is_variable || !parameter.of.constant)) ||
             (is_variable && !parameter.of.constant)) {
    // UPPAAL 3 passes every variable by reference without saying so; later versions cannot pass one by value.
    if (!is_variable || !compatible(*argument.type, *type, false))
      parameter.where.refuse("the argument for '{}' must be a variable of its type", parameter.name);
    constant(argument.term, parameter.where);
    argument.read_only = parameter.of.constant;
  } else {
    if (is_variable)
      parameter.where.refuse("the argument for '{}' must be a constant", parameter.name);
    const cell::role role = parameter.of.constant ? cell::role::constant : cell::role::state;
    const meaning copy = allocate(in.prefix + parameter.name, type, role, parameter.where);
    build_.evaluator().run(assign(copy, argument, parameter.where));
    build_.evaluator().commit();
    argument = copy;
    argument.read_only = parameter.of.constant;
  }
  define(in, parameter.name, parameter.where, std::move(argument));
}

void translator::instantiate(const syntax::declaration& named, std::vector<meaning> arguments,
                             const std::string& name, int priority) {
  const syntax::declaration* base = &named;
  while (base->kind == syntax::declaration::form::instance) {
    scope values{&global_, name + "."};
    for (std::size_t k = 0; k < arguments.size(); ++k)
      values.names[base->parameters[k].name] = arguments[k];
    const syntax::expression& call = base->expressions[0];
    const meaning called = lookup(call.operands[0].name, call.where, global_);
    if (called.kind != form::process_template ||
        called.declared->parameters.size() != call.operands.size() - 1)
      call.where.refuse("'{}' is not a process with {}", call.operands[0].name,
                        counted(std::ssize(call.operands) - 1, "parameter"));
    arguments.clear();
    for (std::size_t k = 1; k < call.operands.size(); ++k)
      arguments.push_back(resolve(call.operands[k], values));
    base = called.declared;
  }
  const syntax::declaration& declared = *base;

  scope& in = process_scopes_[name] = {&global_, name + "."};
  for (std::size_t k = 0; k < arguments.size(); ++k)
    bind(declared.parameters[k], std::move(arguments[k]), in);
  for (const syntax::declaration& local : declared.locals)
    declare(local, in);

  process result;
  result.name = name;
  result.priority = priority;
  result.at = static_cast<cell_id>(net_.code.cells.size());
  std::map<std::string, location_id> locations;
  for (const syntax::location& written : declared.locations) {
    const auto id = static_cast<location_id>(result.locations.size());
    if (!locations.emplace(written.name, id).second)
      written.where.refuse("the location '{}' is declared twice", written.name);
    if (written.initial)
      result.initial.push_back(id);
    result.locations.push_back({written.name, {}, written.urgent, written.committed, written.labels});
  }
  if (result.initial.empty())
    declared.subject.where.refuse("the process '{}' has no initial location", declared.subject.name);
  const meaning at = allocate(name, integer_type({0, std::ssize(result.locations) - 1}), cell::role::state,
                              declared.subject.where);
  build_.evaluator().memory[result.at] = result.initial.front();

  for (std::size_t k = 0; k < declared.locations.size(); ++k)
    if (const std::optional<syntax::expression>& written = declared.locations[k].invariant)
      result.locations[k].invariant = invariant(*written, in);
  for (const syntax::edge& written : declared.edges)
    for_each_value(written.selects, in,
                   [&](const scope& values) { add_edge(result, written, locations, values); });
  // Location names are for queries alone, so they come last and hide nothing from the edges.
  for (const syntax::location& written : declared.locations) {
    const term_id here = build_.number(locations.at(written.name));
    define(in, written.name, written.where,
           {.term = build_.binary(syntax::op::equal, as_number(at, written.where), here)});
  }
  net_.processes.push_back(std::move(result));
}

formula translator::invariant(const syntax::expression& e, const scope& in) {
  formula result = condition(e, in);
  if (!is_convex(result))
    e.where.refuse("an invariant with a choice between clock constraints is not supported");
  return result;
}

void translator::add_edge(process& owner, const syntax::edge& written,
                          const std::map<std::string, location_id>& locations, const scope& in) {
  const auto find = [&](const syntax::identifier& end) {
    const auto found = locations.find(end.name);
    if (found == locations.end())
      end.where.refuse("the process has no location '{}'", end.name);
    return found->second;
  };
  edge result{find(written.source), find(written.target)};
  if (!written.event.empty())
    result.event = events_.emplace(written.event, events_.size() + 1).first->second;
  if (written.guard)
    result.guard = condition(*written.guard, in);
  const bool never = result.guard.kind == formula::form::test && result.guard.test == program::zero;
  if (never && !written.selects.empty())
    return;
  if (written.sync) {
    const meaning channel = resolve(written.sync->channel, in);
    if (channel.kind != form::object || channel.type->kind != type_form::channel)
      written.sync->channel.where.refuse("only a channel can synchronise");
    if (channel.type->urgent && result.guard.kind != formula::form::test)
      written.guard->where.refuse("a clock guard on an urgent channel is not supported");
    result.kind = written.sync->sends ? edge::action::send : edge::action::receive;
    result.channel = channel.term;
  }
  if (written.update) {
    scope inner{&in, in.prefix};
    result.update = statement(*written.update, inner);
  }
  for (const syntax::variable& selected : written.selects)
    result.selection += fmt::format("{}{}={}", result.selection.empty() ? "" : ", ", selected.name,
                                    constant(lookup(selected.name, selected.where, in).term, selected.where));
  owner.edges.push_back(std::move(result));
}

} // namespace tdmacheck::model::detail
