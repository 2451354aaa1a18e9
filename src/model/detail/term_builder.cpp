#include "model/detail/term_builder.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

namespace tdmacheck::model::detail {

using syntax::op;

namespace {

/// What a chain of no parts yields: true for a conjunction, and otherwise false, 0 or nothing done.
term_id neutral_of(opcode code) {
  if (code == opcode::both)
    return program::one;
  return program::zero;
}

} // namespace

term_id term_builder::add(term t, std::initializer_list<term_id> children) {
  if (code_.terms.size() >= max_terms)
    where_.refuse("the model expands to more than the limit of {} operations", max_terms);
  std::uint32_t height = 0;
  for (const term_id child : children) {
    height = std::max(height, heights_[child]);
    t.may_fault |= code_.terms[child].may_fault;
  }
  t.may_fault = t.may_fault || code_.is_partial(t);
  if (height >= max_height)
    where_.refuse("expressions and calls nest deeper than the limit of {} levels", max_height);
  if (t.code > opcode::cell_outside) {
    if (code_.places.back().file != where_.file || code_.places.back().offset != where_.offset)
      code_.places.push_back(where_);
    t.place = static_cast<std::uint32_t>(code_.places.size() - 1);
  }
  code_.terms.push_back(t);
  heights_.push_back(height + 1);
  return static_cast<term_id>(code_.terms.size() - 1);
}

term_id term_builder::number(std::int64_t value) {
  if (const auto found = numbers_.find(value); found != numbers_.end())
    return found->second;
  return numbers_[value] = add({.range = {value, value}}, {});
}

term_id term_builder::fold(term_id id) {
  try {
    const std::int64_t value = machine_.value(id);
    if (id + 1 == code_.terms.size() && !known(id)) {
      code_.terms.pop_back();
      heights_.pop_back();
    }
    return number(value);
  } catch (const fault&) {
    return id;
  } catch (const unknown_needed&) {
    return id;
  }
}

term_id term_builder::load(term_id address, interval range) {
  const std::optional<std::int64_t> fixed = known(address);
  if (!fixed)
    return add({.code = opcode::load_at, .a = address, .range = range}, {address});
  const auto from = static_cast<cell_id>(*fixed);
  if (code_.cells[from].kind == cell::role::constant)
    return number(machine_.memory[from]);
  return add({.code = opcode::load, .a = from}, {});
}

term_id term_builder::index(term_id value, interval range) {
  if (const auto fixed = known(value); fixed && range.contains(*fixed))
    return value;
  return add({.code = opcode::index, .a = value, .range = range}, {value});
}

term_id term_builder::binary(op arithmetic, term_id a, term_id b) {
  if ((b == program::zero && (arithmetic == op::add || arithmetic == op::subtract)) ||
      (b == program::one && arithmetic == op::multiply))
    return a;
  if (a == program::zero && arithmetic == op::add)
    return b;
  if (const auto c = known(b); c && code_.terms[a].code == opcode::load) {
    constexpr std::int64_t top = std::numeric_limits<std::int64_t>::max();
    const auto test = [&](bool inside, interval range) {
      return add({.code = inside ? opcode::cell_within : opcode::cell_outside,
                  .a = code_.terms[a].a,
                  .range = range},
                 {});
    };
    if (arithmetic == op::equal || arithmetic == op::not_equal)
      return test(arithmetic == op::equal, {*c, *c});
    if (arithmetic == op::greater_equal || arithmetic == op::less)
      return test(arithmetic == op::greater_equal, {*c, top});
    if (arithmetic == op::less_equal || arithmetic == op::greater)
      return test(arithmetic == op::less_equal, {-top - 1, *c});
  }
  const term_id result = add({.code = opcode::binary, .arithmetic = arithmetic, .a = a, .b = b}, {a, b});
  if (known(a) && known(b))
    return fold(result);
  return result;
}

term_id term_builder::to_real(term_id integer) {
  const term_id result = plain(opcode::to_real, integer);
  if (known(integer))
    return fold(result);
  return result;
}

term_id term_builder::real(language::math_id function, std::span<const term_id> arguments) {
  std::array<term_id, 3> padded{};
  assert(arguments.size() <= padded.size());
  std::ranges::copy(arguments, padded.begin());
  const auto [a, b, c] = padded;
  const term_id result = add({.code = opcode::real, .function = function, .a = a, .b = b, .c = c}, {a, b, c});
  if (known(a) && known(b) && known(c))
    return fold(result);
  return result;
}

term_id term_builder::negation(term_id a) {
  term flipped = code_.terms[a];
  if (flipped.code != opcode::cell_within && flipped.code != opcode::cell_outside)
    return binary(op::equal, a, program::zero);
  flipped.code = flipped.code == opcode::cell_within ? opcode::cell_outside : opcode::cell_within;
  return add(flipped, {});
}

term_id term_builder::truth(term_id a) {
  const interval range = code_.range_of(a);
  if (range.low >= 0 && range.high <= 1)
    return a;
  return binary(op::not_equal, a, program::zero);
}

term_id term_builder::choose(term_id condition, term_id then, term_id otherwise) {
  if (const auto fixed = known(condition))
    return *fixed != 0 ? then : otherwise;
  return add({.code = opcode::choose, .a = condition, .b = then, .c = otherwise},
             {condition, then, otherwise});
}

term_id term_builder::modify(op arithmetic, term_id address, term_id by, modification how) {
  std::uint32_t flags = 0;
  if (how.yields_old)
    flags |= modify_yields_old;
  if (how.is_boolean)
    flags |= modify_stores_truth;
  if (how.function)
    flags |= modify_by_function;
  return add({.code = opcode::modify,
              .arithmetic = arithmetic,
              .function = how.function.value_or(0),
              .a = address,
              .b = by,
              .c = flags},
             {address, by});
}

term_id term_builder::plain(opcode code, term_id a, term_id b, std::size_t count) {
  return add({.code = code, .a = a, .b = b, .c = static_cast<std::uint32_t>(count)}, {a, b});
}

term_id term_builder::pair(opcode code, term_id a, term_id b) {
  if (code == opcode::binary)
    return binary(op::add, a, b);
  if (code == opcode::sequence) {
    if (known(a))
      return b;
    return plain(code, a, b);
  }
  assert(code == opcode::both || code == opcode::either);
  // A constant operand is either neutral, and leaves the other, or decides the result.
  const bool neutral = code == opcode::both;
  if (const auto fixed = known(a)) {
    if ((*fixed != 0) == neutral)
      return truth(b);
    return truth(a);
  }
  if (const auto fixed = known(b)) {
    if ((*fixed != 0) == neutral)
      return truth(a);
    if (code_.terms[a].code <= opcode::cell_outside) // Only a leaf can neither fault nor write.
      return truth(b);
  }
  return plain(code, a, b);
}

// A balanced tree, so that evaluating a long chain does not recurse deeply.
term_id term_builder::chain(opcode code, std::span<const term_id> parts) {
  if (parts.empty())
    return neutral_of(code);
  if (parts.size() == 1) {
    if (code == opcode::both || code == opcode::either)
      return truth(parts[0]);
    return parts[0];
  }
  const term_id first_half = chain(code, parts.first(parts.size() / 2));
  return pair(code, first_half, chain(code, parts.subspan(parts.size() / 2)));
}

bool term_builder::may_fault(const formula& f) const {
  bool found = false;
  f.for_each_leaf([&](const formula& leaf) {
    for (const term_id id : {leaf.test, leaf.atom.left, leaf.atom.right, leaf.atom.limit})
      found |= code_.terms[id].may_fault;
  });
  return found;
}

formula term_builder::junction(formula::form kind, std::vector<formula> parts) {
  assert(kind == formula::form::all || kind == formula::form::any);
  // Integer tests are cheap, so they go first, as one term, wherever that neither causes nor hides a fault.
  std::vector<term_id> tests;
  formula result{.kind = kind};
  bool behind_fault = false;
  const auto take = [&](formula& part) {
    const bool behind_clock = !result.parts.empty();
    const bool faults = may_fault(part);
    if (part.kind == formula::form::test && !(behind_clock && (faults || behind_fault))) {
      tests.push_back(part.test);
      return;
    }
    behind_fault |= faults;
    result.defers_faults |= part.defers_faults || (behind_clock && faults);
    result.parts.push_back(std::move(part));
  };
  for (formula& part : parts)
    if (part.kind == kind)
      std::ranges::for_each(part.parts, take);
    else
      take(part);

  const opcode connective = kind == formula::form::all ? opcode::both : opcode::either;
  const term_id test = chain(connective, tests);
  const term_id neutral = neutral_of(connective);
  if (result.parts.empty() || (known(test) && test != neutral))
    return {.test = test};
  if (test != neutral)
    result.parts.insert(result.parts.begin(), {.test = test});
  if (result.parts.size() == 1)
    return std::move(result.parts[0]);
  return result;
}

formula term_builder::negation(formula positive) {
  using form = formula::form;
  const clock_atom& atom = positive.atom;
  switch (positive.kind) {
  case form::test: return {.test = negation(positive.test)};
  case form::atom: // The opposite of x - y <= c is y - x < -c.
    return {.kind = form::atom,
            .atom = {.left = atom.right,
                     .right = atom.left,
                     .limit = binary(op::subtract, program::zero, atom.limit),
                     .strict = !atom.strict}};
  case form::deadlock: return {.kind = form::no_deadlock};
  case form::no_deadlock: return {.kind = form::deadlock};
  default:
    for (formula& part : positive.parts)
      part = negation(std::move(part));
    positive.kind = positive.kind == form::all ? form::any : form::all;
    return positive;
  }
}

} // namespace tdmacheck::model::detail
