#include "replay/run_cursor.hpp"

namespace tdmacheck::replay {
namespace {

const model::data_type& type_at(const model::data_type* whole, std::size_t offset) {
  if (whole->element)
    return type_at(whole->element.get(), offset % whole->element->size);
  for (const model::data_type::field& part : whole->fields)
    if (offset < part.offset + part.type->size)
      return type_at(part.type.get(), offset - part.offset);
  return *whole;
}

} // namespace

run_cursor::run_cursor(const model_replay& run)
    : run_(run), memory_(run.first_state.value().memory), zero_at_(run.net->clock_names.size()) {}

void run_cursor::advance_to(std::size_t steps) {
  assert(steps_ <= steps && steps <= run_.steps.size());
  for (; steps_ < steps; ++steps_) {
    const model_replay::step& taken = run_.steps[steps_];
    time_ = taken.time;
    for (const std::uint32_t clock : taken.stopped)
      zero_at_[clock] += taken.delay;
    if (taken.fails)
      continue;
    for (const model::participant& who : taken.edges) {
      const model::process& p = run_.net->processes[who.process];
      memory_[p.at] = p.edges[who.edge].target;
    }
    for (const model_replay::change& each : taken.variables)
      memory_[each.id] = each.after;
    for (const model_replay::change& each : taken.clocks)
      zero_at_[each.id] = time_ - each.after;
  }
}

const std::string& run_cursor::location(model::process_id p) const {
  const model::process& automaton = run_.net->processes[p];
  return automaton.locations[static_cast<std::size_t>(memory_[automaton.at])].name;
}

std::vector<const model::object*> state_variables(const model::network& net) {
  std::set<model::cell_id> locations;
  for (const model::process& p : net.processes)
    locations.insert(p.at);
  std::vector<const model::object*> variables;
  for (const model::object& each : net.code.variables)
    if (each.type->size != 0 && net.code.cells[each.first].kind == model::cell::role::state &&
        !locations.contains(each.first))
      variables.push_back(&each);
  return variables;
}

bool is_boolean(const model::program& code, model::cell_id cell) {
  const model::object& owner =
      *std::prev(std::ranges::upper_bound(code.variables, cell, {}, &model::object::first));
  return type_at(owner.type.get(), cell - owner.first).is_boolean;
}

} // namespace tdmacheck::replay
