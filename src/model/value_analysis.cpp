#include "model/value_analysis.hpp"

#include "model/doubles.hpp"
#include "model/footprint.hpp"

#include <cassert>
#include <utility>

namespace tdmacheck::model {
namespace {

constexpr std::size_t max_listed = 4096;
constexpr std::size_t max_work_per_term = 2'000'000;
constexpr std::size_t max_work = 50'000'000;
constexpr std::size_t work_of_a_fault = 100;

struct out_of_work {};

value_set only(std::int64_t value) { return {.range = {value, value}}; }

/// No value at all means that the evaluation always faults, and then any set will do.
value_set set_of(std::vector<std::int64_t> values) {
  if (values.empty())
    return {};
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  value_set result{.range = {values.front(), values.back()}};
  if (values.size() > 1 && values.size() <= max_listed)
    result.listed = std::move(values);
  return result;
}

/// Empty if there are too many.
std::vector<std::int64_t> members_of(const value_set& set) {
  const std::uint64_t span =
      static_cast<std::uint64_t>(set.range.high) - static_cast<std::uint64_t>(set.range.low);
  if (!set.listed.empty() || span >= max_listed)
    return set.listed;
  std::vector<std::int64_t> all;
  for (std::uint64_t k = 0; k <= span; ++k)
    all.push_back(set.range.low + static_cast<std::int64_t>(k));
  return all;
}

value_set union_of(const value_set& a, const value_set& b) {
  if (a == b)
    return a;
  std::vector<std::int64_t> all = members_of(a);
  const std::vector<std::int64_t> more = members_of(b);
  if (all.empty() || more.empty())
    return {.range = hull(a.range, b.range)};
  all.insert(all.end(), more.begin(), more.end());
  return set_of(std::move(all));
}

/// What passes a check against `allowed`.
value_set within(value_set set, interval allowed) {
  const interval common{std::max(set.range.low, allowed.low), std::min(set.range.high, allowed.high)};
  std::erase_if(set.listed, [&](std::int64_t value) { return !allowed.contains(value); });
  if (!set.listed.empty())
    return set_of(std::move(set.listed));
  if (common.low <= common.high)
    return value_set{.range = common};
  return only(allowed.low);
}

} // namespace

std::vector<bool> varying_cells(const network& net) {
  std::vector<bool> varies(net.code.cells.size());
  footprints touched(net);
  id_set written;
  for (process_id p = 0; p < net.processes.size(); ++p) {
    const process& owner = net.processes[p];
    varies[owner.at] = true;
    for (edge_id e = 0; e < owner.edges.size(); ++e)
      if (!only_resets_clocks(owner.edges[e], net.code))
        written += touched.of({.process = p, .edge = e}).cells_written;
  }
  for (auto id = elements_begin(written); id != elements_end(written); ++id)
    varies[*id] = true;
  return varies;
}

value_set value_analysis::values_of(term_id id) {
  if (const auto fixed = net_.code.constant(id))
    return only(*fixed);
  if (std::optional<value_set> found = attempt(id))
    return std::move(*found);
  return {.range = net_.code.range_of(id)};
}

interval value_analysis::reset_values() {
  interval by_type;
  bool varies = false;
  for (const term& t : net_.code.terms)
    if (t.code == opcode::reset) {
      by_type = hull(by_type, net_.code.range_of(t.b));
      varies |= !net_.code.constant(t.b);
    }
  if (!varies)
    return by_type;
  resets_ = {};
  for (const process& automaton : net_.processes)
    for (const edge& e : automaton.edges)
      if (!attempt(e.update))
        return by_type;
  return resets_;
}

std::optional<value_set> value_analysis::attempt(term_id id) try {
  allowed_ = std::min(spent_ + max_work_per_term, max_work);
  now_.emplace();
  returned_.reset();
  return evaluate(id);
} catch (const out_of_work&) {
  return std::nullopt;
}

void value_analysis::spend(std::size_t work) {
  spent_ += work;
  if (spent_ > allowed_)
    throw out_of_work{};
}

interval value_analysis::in_any_state(cell_id id) {
  const cell::role kind = net_.code.cells[id].kind;
  if (kind == cell::role::state && varies_.empty())
    varies_ = varying_cells(net_);
  if (kind == cell::role::constant || (kind == cell::role::state && !varies_[id]))
    return {net_.initial_memory[id], net_.initial_memory[id]};
  return net_.code.cells[id].range;
}

value_set value_analysis::read(cell_id from) {
  if (now_)
    if (const auto known = now_->find(from); known != now_->end())
      return known->second;
  return {.range = in_any_state(from)};
}

value_set value_analysis::read(const value_set& addresses) {
  const value_set valid = within(addresses, {0, std::ssize(net_.code.cells) - 1});
  const std::vector<std::int64_t> cells = members_of(valid);
  if (cells.empty()) {
    const std::pair ends{valid.range.low, valid.range.high};
    if (!by_addresses_.contains(ends)) {
      interval all = in_any_state(static_cast<cell_id>(ends.first));
      for (auto k = static_cast<cell_id>(ends.first); k <= ends.second; ++k)
        all = hull(all, in_any_state(k));
      by_addresses_[ends] = all;
      spend(static_cast<std::size_t>(ends.second - ends.first));
    }
    return {.range = by_addresses_[ends]};
  }
  spend(cells.size());
  std::vector<std::int64_t> single_values;
  std::optional<value_set> others;
  for (const std::int64_t address : cells) {
    const value_set held = read(static_cast<cell_id>(address));
    if (held.range.low == held.range.high)
      single_values.push_back(held.range.low);
    else
      others = union_of(others.value_or(held), held);
  }
  if (others && single_values.empty())
    return *others;
  const value_set singles = set_of(std::move(single_values));
  return union_of(singles, others.value_or(singles));
}

void value_analysis::forget(interval addresses) {
  if (!now_)
    return;
  spend(now_->size());
  std::erase_if(*now_, [&](const auto& known) { return addresses.contains(known.first); });
}

void value_analysis::write(const value_set& addresses, const value_set& stored) {
  if (addresses.range.low != addresses.range.high) {
    forget(addresses.range);
    return;
  }
  const auto target = static_cast<cell_id>(addresses.range.low);
  if (now_ && target < net_.code.cells.size() && net_.code.cells[target].kind == cell::role::local)
    (*now_)[target] = within(stored, net_.code.cells[target].range);
}

void value_analysis::merge(knowledge& into, const knowledge& other) {
  if (!other)
    return;
  for (const auto& known : *other)
    spend(1 + known.second.listed.size());
  if (!into) {
    into = other;
    return;
  }
  std::erase_if(*into, [&](const auto& known) { return !other->contains(known.first); });
  for (auto& [id, values] : *into)
    values = union_of(values, other->at(id));
}

value_set value_analysis::calculate(const term& t, const value_set& a, const value_set& b) {
  const std::vector<std::int64_t> xs = members_of(a);
  const std::vector<std::int64_t> ys = members_of(b);
  const std::size_t pairs = xs.size() * ys.size();
  if (pairs == 0 || pairs > max_listed)
    return {.range = combine(t.arithmetic, a.range, b.range)};
  spend(pairs);
  std::vector<std::int64_t> results;
  for (const std::int64_t x : xs)
    for (const std::int64_t y : ys)
      try {
        results.push_back(arithmetic_.calculate(t, x, y));
      } catch (const fault&) {
        spend(work_of_a_fault);
      }
  return set_of(std::move(results));
}

/// No values if there are too many to try.
std::vector<std::int64_t> value_analysis::real_results(const term& t) {
  const std::vector<std::int64_t> xs = members_of(evaluate(t.a));
  const std::vector<std::int64_t> ys = members_of(evaluate(t.b));
  const std::vector<std::int64_t> zs = members_of(evaluate(t.c));
  std::vector<std::int64_t> results;
  if (xs.size() * ys.size() > max_listed || zs.size() != 1)
    return results;
  spend(xs.size() * ys.size());
  for (const std::int64_t x : xs)
    for (const std::int64_t y : ys)
      try {
        if (t.code == opcode::to_real)
          results.push_back(bits_of(static_cast<double>(x)));
        else
          results.push_back(arithmetic_.calculate_real(t, x, y, zs.front()));
      } catch (const fault&) {
        spend(work_of_a_fault);
      } catch (const unknown_needed&) { // The evaluation ends there, as at a fault.
        spend(work_of_a_fault);
      }
  return results;
}

value_set value_analysis::choose(const term& t) {
  const interval test = evaluate(t.a).range;
  if (!test.contains(0))
    return evaluate(t.b);
  if (test == interval{})
    return evaluate(t.c);
  knowledge other = now_;
  const value_set then = evaluate(t.b);
  std::swap(now_, other);
  const value_set otherwise = evaluate(t.c);
  merge(now_, other);
  return union_of(then, otherwise);
}

/// Widens by forgetting whatever a round changes, so each round but the last forgets something.
void value_analysis::loop(const term& t) {
  while (now_) {
    std::map<cell_id, value_set> before = *now_;
    spend(before.size());
    evaluate(t.a);
    knowledge leaving = now_;
    evaluate(t.b);
    const auto changed = [&](const auto& known) { return read(known.first) != known.second; };
    if (!now_ || std::erase_if(before, changed) == 0) {
      now_ = std::move(leaving);
      return;
    }
    now_ = std::move(before);
  }
}

/// Copies or clears a run of cells.
void value_analysis::fill(const term& t) {
  assert(t.code == opcode::copy || t.code == opcode::clear);
  const term addition{.code = opcode::binary, .arithmetic = syntax::op::add};
  const value_set targets = evaluate(t.a);
  const value_set sources = evaluate(t.b);
  for (std::int64_t k = 0; k < t.c; ++k) {
    value_set stored = only(0);
    if (t.code == opcode::copy)
      stored = read(calculate(addition, sources, only(k)));
    write(calculate(addition, targets, only(k)), stored);
  }
}

value_set value_analysis::evaluate(term_id id) {
  spend(1);
  if (!now_)
    return {};
  const term& t = net_.code.terms[id];
  switch (t.code) {
  case opcode::constant:
  case opcode::cell_within:
  case opcode::cell_outside: break;
  case opcode::load: return read(t.a);
  case opcode::load_at: return within(read(evaluate(t.a)), t.range);
  case opcode::index: return within(evaluate(t.a), t.range);
  case opcode::binary: {
    const value_set a = evaluate(t.a);
    return calculate(t, a, evaluate(t.b));
  }
  case opcode::both:
  case opcode::either: {
    evaluate(t.a);
    const knowledge stopped_early = now_;
    evaluate(t.b);
    merge(now_, stopped_early);
    break;
  }
  case opcode::to_real:
  case opcode::real:
    if (std::vector<std::int64_t> results = real_results(t); !results.empty())
      return set_of(std::move(results));
    break;
  case opcode::attempt: {
    const knowledge given_up = now_;
    evaluate(t.a);
    merge(now_, given_up);
    break;
  }
  case opcode::choose: return choose(t);
  case opcode::store: {
    const value_set targets = evaluate(t.a);
    value_set stored = evaluate(t.b);
    write(targets, stored);
    return stored;
  }
  case opcode::modify: {
    const value_set targets = evaluate(t.a);
    evaluate(t.b);
    forget(targets.range);
    return read(targets);
  }
  case opcode::copy:
  case opcode::clear:
    fill(t);
    if (const auto target = net_.code.constant(t.a); target && t.code == opcode::copy)
      return only(*target);
    break;
  case opcode::same:
  case opcode::require:
    evaluate(t.a);
    evaluate(t.b);
    break;
  case opcode::reset: {
    evaluate(t.a);
    value_set to = evaluate(t.b);
    evaluate(t.c);
    resets_ = hull(resets_, to.range);
    return to;
  }
  case opcode::sequence: evaluate(t.a); return evaluate(t.b);
  case opcode::loop: loop(t); break;
  case opcode::invoke: {
    knowledge of_caller = std::exchange(returned_, std::nullopt);
    evaluate(t.a);
    merge(now_, returned_);
    returned_ = std::move(of_caller);
    return evaluate(t.b);
  }
  case opcode::leave:
    evaluate(t.a);
    merge(returned_, now_);
    now_.reset();
    break;
  case opcode::no_result: now_.reset(); break;
  }
  return {.range = net_.code.range_of(id)};
}

} // namespace tdmacheck::model
