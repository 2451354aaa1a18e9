// UPPAAL never compares meta variables, so a model that carries a value in one from one transition to the
// next gets verdicts that depend on the order of the search. Here a meta variable leaves the state only if
// liveness analysis shows that no value is carried, or if nothing reads it but its own increments.

#include "model/data_flow.hpp"
#include "model/detail/translator.hpp"

namespace tdmacheck::model::detail {
namespace {

/// The cells that a guard, an invariant, a channel's index or the goal may touch.
id_set cells_in_conditions(const network& net, const goal& wanted) {
  footprints of_code(net);
  footprint touched;
  const auto add = [&](const formula& condition) { touched += of_code.beside_deadlock(condition); };
  for (const process& p : net.processes) {
    for (const location& l : p.locations)
      touched += of_code.of(l);
    for (const edge& e : p.edges)
      touched += of_code.of_condition(e);
  }
  add(wanted.state.value_or(formula{}));
  if (wanted.forever) {
    add(wanted.forever->start.value_or(formula{}));
    add(wanted.forever->stay);
    add({.test = wanted.forever->accept});
  }
  return touched.cells_read + touched.cells_written;
}

} // namespace

void translator::leave_out_meta_variables(const goal& wanted) {
  if (meta_variables_.empty())
    return;
  const id_set tested = cells_in_conditions(net_, wanted);
  data_flow updates(net_);
  id_set carried;
  for (const process& p : net_.processes)
    for (const edge& e : p.edges)
      carried += updates.of_update(e).exposed;
  for (const object& variable : meta_variables_) {
    const id_set cells = cells_from(net_.code, {variable.first, variable.first}, variable.type->size);
    if (intersects(cells, tested))
      continue;
    if (intersects(cells, carried)) {
      const auto may_be_of_another = [&](const increment& step) {
        return intersects(step.cells, cells) && !contains(cells, step.cells);
      };
      if (intersects(cells, updates.read()) || std::ranges::any_of(updates.increments(), may_be_of_another))
        continue;
      // It only counts. What is left of each increment is the evaluation of its operands.
      for (const increment& step : updates.increments())
        if (contains(cells, step.cells)) {
          term& statement = net_.code.terms[step.statement];
          statement.code = opcode::sequence;
          statement.b = step.amount;
        }
    }
    for (std::size_t k = 0; k < variable.type->size; ++k)
      net_.code.cells[variable.first + k].kind = cell::role::local;
  }
}

} // namespace tdmacheck::model::detail
