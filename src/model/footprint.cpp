#include "model/footprint.hpp"

#include <cassert>

namespace tdmacheck::model {
namespace {

void add_certain_resets(term_id id, const program& code, std::set<std::uint32_t>& clocks) {
  const term& t = code.terms[id];
  if (t.code == opcode::sequence) {
    add_certain_resets(t.a, code, clocks);
    add_certain_resets(t.b, code, clocks);
  } else if (t.code == opcode::reset) {
    if (const std::optional<std::int64_t> clock = code.constant(t.a))
      clocks.insert(static_cast<std::uint32_t>(*clock));
  }
}

bool is_list_of_resets(term_id id, const program& code) {
  const term& t = code.terms[id];
  if (t.code == opcode::sequence)
    return is_list_of_resets(t.a, code) && is_list_of_resets(t.b, code);
  return (t.code == opcode::reset && t.c == program::zero) || t.code == opcode::constant;
}

} // namespace

id_set ids_within(interval wanted, interval existing) {
  const std::int64_t first = std::max(wanted.low, existing.low);
  const std::int64_t last = std::min(wanted.high, existing.high);
  if (first > last)
    return {};
  return id_set(
      id_set::interval_type::closed(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last)));
}

footprint& footprint::operator+=(const footprint& other) {
  cells_read += other.cells_read;
  cells_written += other.cells_written;
  clocks_read += other.clocks_read;
  clocks_written += other.clocks_written;
  return *this;
}

footprints::footprints(const network& net) : net_(net) {
  for (cell_id id = 0; id < net.code.cells.size(); ++id)
    if (net.code.cells[id].kind == cell::role::state)
      state_cells_.add(id);
}

footprint footprints::of(participant edge_of_process) {
  assert(edge_of_process.process < net_.processes.size());
  const process& owner = net_.processes[edge_of_process.process];
  assert(edge_of_process.edge < owner.edges.size());
  const edge& e = owner.edges[edge_of_process.edge];

  footprint result = of_condition(e);
  add_term(e.update, result);
  result.cells_read.add(owner.at);
  if (e.target != e.source)
    result.cells_written.add(owner.at);
  return result;
}

footprint footprints::of(const formula& condition) {
  footprint result;
  condition.for_each_leaf([&](const formula& leaf) {
    if (leaf.kind == formula::form::test) {
      add_term(leaf.test, result);
    } else if (leaf.kind == formula::form::atom) {
      for (const term_id clock : {leaf.atom.left, leaf.atom.right}) {
        result.clocks_read += clocks_at(clock);
        add_term(clock, result);
      }
      add_term(leaf.atom.limit, result);
    } else if (leaf.mentions_deadlock()) {
      // A deadlock depends on every guard and invariant.
      result.cells_read += state_cells_;
      result.clocks_read += id_set::interval_type::left_open(0, static_cast<std::uint32_t>(net_.clocks()));
    }
  });
  return result;
}

footprint footprints::of(const location& place) {
  footprint result = of(place.invariant);
  for (const clock_rate& given : place.rates)
    for (const term_id part : {given.when, given.clock, given.rate})
      add_term(part, result);
  return result;
}

footprint footprints::of_condition(const edge& e) {
  footprint result = of(e.guard);
  add_term(e.channel, result);
  return result;
}

footprint footprints::beside_deadlock(const formula& condition) {
  footprint result;
  condition.for_each_leaf([&](const formula& leaf) {
    if (!leaf.mentions_deadlock())
      result += of(leaf);
  });
  return result;
}

id_set footprints::cells_at(term_id address, std::uint32_t count) const {
  const interval memory{.low = 0, .high = std::ssize(net_.code.cells) - 1};
  interval touched = net_.code.range_of(address);
  touched.high = std::min(touched.high, memory.high) + count - 1;
  return state_cells_ & ids_within(touched, memory);
}

id_set footprints::clocks_at(term_id clock) const {
  return ids_within(net_.code.range_of(clock), {.low = 1, .high = static_cast<std::int64_t>(net_.clocks())});
}

void footprints::add_call(const term& call, footprint& out) {
  if (!by_function_body_.contains(call.a)) {
    footprint body;
    add_term(call.a, body);
    by_function_body_.emplace(call.a, std::move(body));
  }
  out += by_function_body_.at(call.a);
  add_term(call.b, out);
}

void footprints::add_term(term_id id, footprint& out) {
  const term& t = net_.code.terms[id];
  const auto add_operands = [&](std::initializer_list<term_id> operands) {
    for (const term_id operand : operands)
      add_term(operand, out);
  };
  switch (t.code) {
  case opcode::constant:
  case opcode::no_result: break;
  case opcode::load:
  case opcode::cell_within:
  case opcode::cell_outside:
    if (net_.code.cells[t.a].kind == cell::role::state)
      out.cells_read.add(t.a);
    break;
  case opcode::load_at:
    out.cells_read += cells_at(t.a);
    add_operands({t.a});
    break;
  case opcode::store:
    out.cells_written += cells_at(t.a);
    add_operands({t.a, t.b});
    break;
  case opcode::modify:
    out.cells_read += cells_at(t.a);
    out.cells_written += cells_at(t.a);
    add_operands({t.a, t.b});
    break;
  case opcode::copy:
    out.cells_written += cells_at(t.a, t.c);
    out.cells_read += cells_at(t.b, t.c);
    add_operands({t.a, t.b});
    break;
  case opcode::clear:
    out.cells_written += cells_at(t.a, t.c);
    add_operands({t.a});
    break;
  case opcode::same:
    out.cells_read += cells_at(t.a, t.c);
    out.cells_read += cells_at(t.b, t.c);
    add_operands({t.a, t.b});
    break;
  case opcode::reset:
    out.clocks_written += clocks_at(t.a);
    out.clocks_read += clocks_at(t.c);
    add_operands({t.a, t.b, t.c});
    break;
  case opcode::invoke: add_call(t, out); break;
  case opcode::index:
  case opcode::to_real:
  case opcode::attempt:
  case opcode::leave:
  case opcode::require: add_operands({t.a}); break;
  case opcode::binary:
  case opcode::both:
  case opcode::either:
  case opcode::sequence:
  case opcode::loop: add_operands({t.a, t.b}); break;
  case opcode::real:
  case opcode::choose: add_operands({t.a, t.b, t.c}); break;
  }
}

std::set<std::uint32_t> certain_resets(const edge& e, const program& code) {
  std::set<std::uint32_t> clocks;
  add_certain_resets(e.update, code, clocks);
  return clocks;
}

bool only_resets_clocks(const edge& e, const program& code) { return is_list_of_resets(e.update, code); }

} // namespace tdmacheck::model
