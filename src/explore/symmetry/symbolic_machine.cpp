#include "explore/symmetry/symbolic_machine.hpp"

#include <utility>

namespace tdmacheck::explore::symmetry {
namespace {

using model::cell_id;
using model::opcode;
using model::term;
using model::term_id;
using model::syntax::op;
using shape = form::shape;

constexpr form_id zero = normal_forms::zero;
constexpr form_id one = normal_forms::one;

/// What a clock holds that is not set. No clock can be set to it.
constexpr std::int64_t clock_runs_on = -1;

bool may_fail(op arithmetic, model::interval a, model::interval b) {
  switch (arithmetic) {
  case op::divide:
  case op::remainder:
  case op::shift_right: return b.low <= 0;
  case op::shift_left:
  case op::power: return true;
  default: return combine(arithmetic, a, b) == model::anything;
  }
}

} // namespace

void symbolic_machine::start(bool may_write) {
  may_write_ = may_write;
  now_.emplace();
  frame_ = {};
  faults_.clear();
}

symbolic_machine::result symbolic_machine::value(term_id id) {
  start(false);
  const form_id found = evaluate(id);
  return {.value = found, .faults = forms_.any(faults_)};
}

symbolic_machine::result symbolic_machine::name(term_id id, shape named) {
  assert(named == shape::clock || named == shape::channel);
  const result number = value(id);
  normal_forms::alternatives names = addresses(number.value);
  for (normal_forms::alternative& each : names) {
    const auto own = static_cast<std::uint32_t>(forms_[each.value].data.low);
    std::uint32_t partner = through_.channels(own);
    if (named == shape::clock)
      partner = through_.clocks(own);
    each.value = forms_.plain({.kind = named, .data = {partner, partner}});
  }
  return {.value = forms_.cases(std::move(names)), .faults = number.faults};
}

symbolic_machine::result symbolic_machine::run(std::initializer_list<term_id> updates) {
  start(true);
  for (const term_id update : updates)
    evaluate(update);
  const auto cells = static_cast<cell_id>(net_.code.cells.size());
  form_list writes;
  for (auto [slot, to] : now_.value_or(memory{})) {
    if (is_local(slot) || to == untouched(slot))
      continue;
    form_id target = zero;
    if (slot >= cells) {
      const std::uint32_t clock = through_.clocks(slot - cells);
      target = forms_.plain({.kind = shape::clock, .data = {clock, clock}});
    } else {
      target = forms_.cell(through_.cells(slot), net_.code.cells[slot].range);
      if (through_.id_cells.contains(slot))
        to = forms_.swapped(to, through_.ids);
    }
    writes.push_back(forms_.plain({.kind = shape::write, .parts = {target, to}}));
  }
  return {.value = forms_.set(std::move(writes)), .faults = forms_.any(faults_)};
}

form_id symbolic_machine::reached() {
  return forms_.all({frame_.entered, forms_.all(frame_.path), forms_.negation(frame_.returned)});
}

void symbolic_machine::require(form_id condition) {
  if (!now_ || condition == one)
    return;
  faults_.push_back(forms_.all({reached(), forms_.negation(condition)}));
  if (condition == zero)
    now_.reset();
}

normal_forms::alternatives symbolic_machine::addresses(form_id address) {
  using alternatives = normal_forms::alternatives;
  const auto combined = [&](op arithmetic, const alternatives& left, const alternatives& right) {
    alternatives both;
    for (const normal_forms::alternative a : left)
      for (const normal_forms::alternative b : right) {
        const model::interval exact = combine(arithmetic, forms_.range_of(a.value), forms_.range_of(b.value));
        if (exact.low != exact.high)
          throw out_of_reach();
        both.push_back(
            {.condition = forms_.all({a.condition, b.condition}), .value = forms_.constant(exact.low)});
      }
    return both;
  };
  const form& whole = forms_[address];
  if (whole.kind == shape::constant)
    return {{.condition = one, .value = address}};
  if (forms_.is_condition(address))
    return {{.condition = address, .value = one}, {.condition = forms_.negation(address), .value = zero}};
  if (whole.kind == shape::operation && static_cast<op>(whole.data.low) == op::multiply)
    return combined(op::multiply, addresses(whole.parts[0]), addresses(whole.parts[1]));

  alternatives found;
  if (whole.kind == shape::sum) {
    found = addresses(forms_.constant(whole.data.low));
    for (const form_id part : whole.parts)
      found = combined(op::add, found, addresses(part));
  } else if (whole.kind == shape::cases) {
    for (const normal_forms::alternative outer : forms_.cases_of(address))
      for (const normal_forms::alternative inner : addresses(outer.value))
        found.push_back({.condition = forms_.all({outer.condition, inner.condition}), .value = inner.value});
  } else {
    throw out_of_reach();
  }
  return found;
}

cell_id symbolic_machine::cell_at(form_id address, std::uint32_t offset) const {
  const std::int64_t first = forms_[address].data.low;
  if (first < 0 || first >= std::ssize(net_.code.cells) - offset)
    throw out_of_reach();
  return static_cast<cell_id>(first) + offset;
}

bool symbolic_machine::is_local(cell_id slot) const {
  return slot < net_.code.cells.size() && net_.code.cells[slot].kind == model::cell::role::local;
}

form_id symbolic_machine::untouched(cell_id slot) {
  if (slot >= net_.code.cells.size())
    return forms_.constant(clock_runs_on);
  if (is_local(slot))
    throw out_of_reach();
  if (!varies_[slot])
    return forms_.constant(net_.initial_memory[slot]);
  const form_id held = forms_.cell(through_.cells(slot), net_.code.cells[slot].range);
  if (through_.id_cells.contains(slot))
    return forms_.swapped(held, through_.ids);
  return held;
}

form_id symbolic_machine::read(const memory& written, cell_id slot) {
  if (const auto found = written.find(slot); found != written.end())
    return found->second;
  return untouched(slot);
}

form_id symbolic_machine::load(form_id address, std::uint32_t offset) {
  if (!now_)
    return zero;
  normal_forms::alternatives held = addresses(address);
  for (normal_forms::alternative& each : held)
    each.value = read(*now_, cell_at(each.value, offset));
  return forms_.cases(std::move(held));
}

void symbolic_machine::write(cell_id slot, form_id condition, form_id to) {
  if (!now_)
    return;
  if (!may_write_ && !is_local(slot))
    throw out_of_reach();
  if (condition != one)
    to = forms_.choose(condition, to, read(*now_, slot));
  now_->insert_or_assign(slot, to);
}

void symbolic_machine::store(form_id address, form_id to, std::uint32_t offset) {
  if (!now_)
    return;
  for (const normal_forms::alternative each : addresses(address)) {
    const cell_id target = cell_at(each.value, offset);
    const model::cell& declared = net_.code.cells[target];
    if (declared.is_left_out)
      continue;
    if (!is_local(target) && !varies_[target])
      throw out_of_reach();
    require(forms_.any({forms_.negation(each.condition), forms_.within(to, declared.range)}));
    write(target, each.condition, to);
  }
}

// A function's variable that only one side has written is forgotten, so that reading it is out of reach.
void symbolic_machine::merge(departure other) {
  if (!now_) {
    now_ = std::move(other.written);
    return;
  }
  memory merged = *now_;
  merged.insert(other.written.begin(), other.written.end());
  forms_.spend(merged.size());
  for (auto entry = merged.begin(); entry != merged.end();) {
    const cell_id slot = entry->first;
    if (is_local(slot) && !(now_->contains(slot) && other.written.contains(slot))) {
      entry = merged.erase(entry);
      continue;
    }
    const form_id theirs = read(other.written, slot);
    entry->second = forms_.choose(other.condition, theirs, read(*now_, slot));
    ++entry;
  }
  now_ = std::move(merged);
}

template <class Then, class Otherwise>
form_id symbolic_machine::branch(form_id condition, const Then& then, const Otherwise& otherwise) {
  if (!now_)
    return zero;
  if (condition == one)
    return then();
  if (condition == zero)
    return otherwise();
  std::optional<memory> other = now_;
  forms_.spend(now_->size());
  frame_.path.push_back(condition);
  const form_id if_so = then();
  std::swap(now_, other);
  frame_.path.back() = forms_.negation(condition);
  form_id found = otherwise();
  frame_.path.pop_back();
  if (!other)
    return found;
  if (now_)
    found = forms_.choose(condition, if_so, found);
  else
    found = if_so;
  merge({.condition = condition, .written = std::move(*other)});
  return found;
}

// Each round is nested in the one before, so that a counter stays a constant.
void symbolic_machine::loop(const term& t) {
  constexpr std::size_t max_exits = 128;
  std::vector<departure> exits;
  while (true) {
    const form_id goes_on = forms_.truth(evaluate(t.a));
    if (!now_ || goes_on == zero)
      break;
    if (goes_on != one) {
      if (exits.size() == max_exits)
        throw out_of_reach();
      exits.push_back({.condition = forms_.negation(goes_on), .written = *now_});
      frame_.path.push_back(goes_on);
    }
    evaluate(t.b);
  }
  frame_.path.resize(frame_.path.size() - exits.size());
  for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit)
    merge(std::move(*exit));
}

void symbolic_machine::invoke(term_id body) {
  frame caller = std::exchange(frame_, {.entered = reached()});
  evaluate(body);
  for (auto way_out = frame_.returns.rbegin(); way_out != frame_.returns.rend(); ++way_out)
    merge(std::move(*way_out));
  frame_ = std::move(caller);
}

form_id symbolic_machine::calculate(const term& t, form_id a, form_id b) {
  const std::optional<std::int64_t> left = forms_.known(a);
  const std::optional<std::int64_t> right = forms_.known(b);
  if (left && right) {
    try {
      return forms_.constant(arithmetic_.calculate(t, *left, *right));
    } catch (const model::fault&) {
      require(zero);
      return zero;
    }
  }
  const form_id found = forms_.operation(t.arithmetic, a, b);
  if (may_fail(t.arithmetic, forms_.range_of(a), forms_.range_of(b))) {
    assert(forms_[found].kind == shape::operation);
    require(forms_.negation(forms_.plain({.kind = shape::fails, .parts = {found}})));
  }
  return found;
}

form_id symbolic_machine::index(const term& t) {
  const form_id chosen = evaluate(t.a);
  require(forms_.within(chosen, t.range));
  if (forms_.known(chosen))
    return chosen;
  normal_forms::alternatives each;
  for (std::int64_t k = t.range.low; k <= t.range.high; ++k) {
    forms_.spend(1);
    each.push_back({.condition = forms_.within(chosen, {k, k}), .value = forms_.constant(k)});
  }
  return forms_.cases(std::move(each));
}

form_id symbolic_machine::modify(const term& t) {
  if ((t.c & model::modify_by_function) != 0)
    throw out_of_reach();
  const form_id address = evaluate(t.a);
  const form_id by = evaluate(t.b);
  const form_id old = load(address);
  form_id changed = calculate(t, old, by);
  if ((t.c & model::modify_stores_truth) != 0)
    changed = forms_.truth(changed);
  store(address, changed);
  if ((t.c & model::modify_yields_old) != 0)
    return old;
  return changed;
}

form_id symbolic_machine::on_blocks(const term& t) {
  const form_id first = evaluate(t.a);
  const form_id second = evaluate(t.b);
  forms_.spend(t.c);
  form_list equalities;
  for (std::uint32_t k = 0; k < t.c; ++k) {
    if (t.code == opcode::clear)
      store(first, zero, k);
    else if (t.code == opcode::copy)
      store(first, load(second, k), k);
    else
      equalities.push_back(forms_.equal(load(first, k), load(second, k)));
  }
  if (t.code == opcode::same)
    return forms_.all(equalities);
  if (t.code == opcode::copy)
    return first;
  return zero;
}

form_id symbolic_machine::reset(const term& t) {
  if (t.c != model::program::zero)
    throw out_of_reach();
  const form_id clock = evaluate(t.a);
  const form_id to = evaluate(t.b);
  require(forms_.within(to, {0, model::anything.high}));
  for (const normal_forms::alternative each : addresses(clock)) {
    const std::int64_t slot = std::ssize(net_.code.cells) + forms_[each.value].data.low;
    write(static_cast<cell_id>(slot), each.condition, to);
  }
  return to;
}

form_id symbolic_machine::evaluate(term_id id) {
  if (!now_)
    return zero;
  forms_.spend(1);
  const term& t = net_.code.terms[id];
  const auto second = [&] { return evaluate(t.b); };
  const auto second_holds = [&] { return forms_.truth(evaluate(t.b)); };
  switch (t.code) {
  case opcode::constant: return forms_.constant(t.range.low);
  case opcode::load: return read(*now_, t.a);
  case opcode::cell_within: return forms_.within(read(*now_, t.a), t.range);
  case opcode::cell_outside: return forms_.negation(forms_.within(read(*now_, t.a), t.range));
  case opcode::load_at: return load(evaluate(t.a));
  case opcode::index: return index(t);
  case opcode::binary: {
    const form_id first = evaluate(t.a);
    return calculate(t, first, second());
  }
  case opcode::both: return branch(forms_.truth(evaluate(t.a)), second_holds, [] { return zero; });
  case opcode::either:
    return branch(
        forms_.truth(evaluate(t.a)), [] { return one; }, second_holds);
  case opcode::choose: return branch(forms_.truth(evaluate(t.a)), second, [&] { return evaluate(t.c); });
  case opcode::store: {
    const form_id address = evaluate(t.a);
    const form_id to = second();
    store(address, to);
    return to;
  }
  case opcode::modify: return modify(t);
  case opcode::copy:
  case opcode::clear:
  case opcode::same: return on_blocks(t);
  case opcode::reset: return reset(t);
  case opcode::sequence: evaluate(t.a); return second();
  case opcode::invoke: invoke(t.a); return second();
  default: return evaluate_statement(t);
  }
}

form_id symbolic_machine::evaluate_statement(const term& t) {
  switch (t.code) {
  case opcode::loop: loop(t); break;
  case opcode::leave:
    evaluate(t.a);
    if (now_) {
      const form_id taken = forms_.all(frame_.path);
      frame_.returns.push_back({.condition = taken, .written = std::move(*now_)});
      frame_.returned = forms_.any({frame_.returned, taken});
      now_.reset();
    }
    break;
  case opcode::require: require(forms_.truth(evaluate(t.a))); break;
  case opcode::no_result: require(zero); break;
  default: throw out_of_reach();
  }
  return zero;
}

} // namespace tdmacheck::explore::symmetry
