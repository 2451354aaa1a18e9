#include "model/detail/translator.hpp"

#include "language/priorities.hpp"
#include "language/written_doubles.hpp"

#include <algorithm>
#include <set>

namespace tdmacheck::model::detail {
namespace {

/// Whether the formula is one conjunction of clock constraints in every discrete state.
bool is_convex(const formula& f) {
  const auto timed =
      std::ranges::count_if(f.parts, [](const formula& p) { return p.kind != formula::form::test; });
  return (f.kind != formula::form::any || timed < 2) && std::ranges::all_of(f.parts, is_convex);
}

bool has_guarded_edge(const process& owner, event_id event, const program& code) {
  return std::ranges::any_of(owner.edges, [&](const edge& e) {
    const bool always = e.guard.kind == formula::form::test && code.constant(e.guard.test).value_or(0) != 0;
    return e.event == event && !always;
  });
}

} // namespace

void translator::translate(const typed::document& model, const constants& given) {
  given_ = given;
  written_doubles_ = language::written_doubles(model);
  build_.locate(model.start);
  declare(model.globals);
  if (!given_.empty())
    model.start.refuse("the model must declare the constant '{}', which is to be set", given_.begin()->first);
  for (const typed::listed_process& listed : model.system)
    add_processes(listed);
  add_vectors(model);
  net_.initial_memory = build_.evaluator().memory;
}

void translator::set_priorities(const typed::priority_order& order) {
  // Priorities count from that of `default`.
  const auto zero =
      static_cast<int>(order.default_level ? language::place_of_level(*order.default_level) : default_place_);
  for (std::size_t level = 0; level < order.levels.size(); ++level)
    for (const typed::expression& channels : order.levels[level]) {
      const place listed = place_of(channels);
      const auto first = static_cast<std::size_t>(constant(listed.address, channels.where));
      for (std::size_t k = 0; k < listed.type->size; ++k)
        net_.channels[first + k].priority = static_cast<int>(language::place_of_level(level)) - zero;
    }
}

void translator::add_vectors(const typed::document& model) {
  std::map<std::string, process_id> ids;
  for (const process& p : net_.processes)
    ids.emplace(p.name, ids.size());
  std::set<std::pair<process_id, event_id>> joint;
  for (const std::vector<syntax::vector_part>& parts : model.vectors) {
    std::vector<vector_part>& added = net_.vectors.emplace_back();
    for (const syntax::vector_part& part : parts) {
      const event_id event = events_.emplace(part.event, events_.size() + 1).first->second;
      added.push_back({ids.at(part.process.name), event, part.weak});
      if (part.weak && has_guarded_edge(net_.processes[added.back().process], event, net_.code))
        part.process.where.refuse(
            "a weakly synchronised edge may not have a guard, unless that is constant and true");
      joint.emplace(added.back().process, event);
    }
  }
  for (process_id p = 0; p < net_.processes.size(); ++p)
    for (edge& e : net_.processes[p].edges)
      if (joint.contains({p, e.event}))
        e.kind = edge::action::joint;
}

void translator::add_processes(const typed::listed_process& listed) {
  const std::vector<const typed::symbol*>& free = listed.named->maker->parameters;
  for_each_value(free, [&] {
    std::vector<std::int64_t> values;
    values.reserve(free.size());
    for (const typed::symbol* parameter : free)
      values.push_back(constant(*globals_.bindings.at(parameter).value, parameter->where));
    if (net_.processes.size() == max_processes)
      listed.where.refuse("the system has more than the limit of {} processes", max_processes);
    instantiate(*listed.named, process_name(listed.named->name, values), values, listed.priority);
  });
}

void translator::bind_parameter(const typed::symbol& parameter, const typed::expression& argument) {
  const type_ref type = layout_of(*parameter.of);
  // The resolver lets a variable through only where it is passed by reference.
  if (argument.reads_state) {
    const place original = referred_to(argument, parameter, type);
    constant(original.address, argument.where);
    current_->bindings[&parameter] = {.storage = original, .in_state = true};
    return;
  }
  const cell::role role =
      parameter.read_only || parameter.of->is_real() ? cell::role::constant : cell::role::state;
  const place copy = allocate(current_->prefix + parameter.name, type, role, parameter.where);
  run_now(assignment(copy, argument, parameter.where));
  freeze_doubles(parameter, copy);
  current_->bindings[&parameter] = {.storage = copy, .in_state = role == cell::role::state};
}

void translator::instantiate(const typed::symbol& named, const std::string& name,
                             std::span<const std::int64_t> free_values, int priority) {
  current_ = &processes_[name];
  current_->prefix = name + ".";
  const typed::process_maker* maker = named.maker;
  for (std::size_t k = 0; k < free_values.size(); ++k)
    bind_parameter(*maker->parameters[k], typed::literal(free_values[k]));
  for (; maker->called != nullptr; maker = maker->called->maker)
    for (std::size_t k = 0; k < maker->arguments.size(); ++k)
      bind_parameter(*maker->called->maker->parameters[k], maker->arguments[k]);
  declare(maker->body->locals);
  add_automaton(*maker->body, name, priority);
  current_ = &globals_;
}

void translator::add_automaton(const typed::automaton& body, const std::string& name, int priority) {
  process result{.name = name, .at = static_cast<cell_id>(net_.code.cells.size()), .priority = priority};
  current_->at = result.at;
  allocate(name, integer_type({0, std::ssize(body.locations) - 1}), cell::role::state, body.name->where);
  for (const typed::location& written : body.locations) {
    if (written.initial)
      result.initial.push_back(static_cast<location_id>(result.locations.size()));
    location& added = result.locations.emplace_back();
    added = {.name = written.name,
             .urgent = written.urgent,
             .committed = written.committed,
             .labels = written.labels};
    if (written.invariant)
      added.invariant = invariant(*written.invariant, added.rates);
  }
  build_.evaluator().memory[result.at] = result.initial.front();
  for (const typed::edge& written : body.edges)
    for_each_value(written.selects, [&] { add_edge(result, written); });
  net_.processes.push_back(std::move(result));
}

formula translator::invariant(const typed::expression& e, std::vector<clock_rate>& rates) {
  formula result = without_rates(e, program::one, rates);
  if (!is_convex(result))
    e.where.refuse("an invariant with a choice between clock constraints is not supported");
  return result;
}

void translator::add_edge(process& owner, const typed::edge& written) {
  edge result{.source = written.source, .target = written.target};
  if (!written.event.empty())
    result.event = events_.emplace(written.event, events_.size() + 1).first->second;
  if (written.guard)
    result.guard = condition(*written.guard);
  const bool never = result.guard.kind == formula::form::test && result.guard.test == program::zero;
  if (never && !written.selects.empty())
    return;
  if (written.sync) {
    const place channel = place_of(written.sync->channel);
    if (channel.type->urgent && result.guard.kind != formula::form::test)
      written.guard->where.refuse("a clock guard on an urgent channel is not supported");
    result.kind = written.sync->sends ? edge::action::send : edge::action::receive;
    result.channel = channel.address;
  }
  if (written.update)
    result.update = statement(*written.update);
  for (const typed::symbol* selected : written.selects) {
    if (!result.selection.empty())
      result.selection += ", ";
    result.selection += fmt::format("{}={}", selected->name,
                                    constant(*current_->bindings.at(selected).value, selected->where));
  }
  owner.edges.push_back(std::move(result));
}

} // namespace tdmacheck::model::detail
