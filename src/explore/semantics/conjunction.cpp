#include "explore/semantics/conjunction.hpp"

#include "support/budget.hpp"

#include <algorithm>
#include <array>
#include <cassert>

namespace tdmacheck::explore {
namespace {

using model::formula;

void check_size(std::size_t cases) {
  constexpr std::size_t max_cases = 100'000;
  if (cases > max_cases)
    throw limit_reached(fmt::format("a condition on clocks splits into more than {} cases", max_cases));
}

void add_cut(conjunction& cuts, const zone::constraint& added) {
  const auto same = std::ranges::find_if(
      cuts, [&](const auto& c) { return c.left == added.left && c.right == added.right; });
  if (same == cuts.end())
    cuts.push_back(added);
  else
    same->limit = std::min(same->limit, added.limit);
}

/// A part of a zone, the bounds that cut it out, and how many sets it is known to avoid.
struct slice {
  zone::dbm rest;
  conjunction cuts;
  std::size_t avoided;
};

/// One bound on a single clock that excludes the whole slice settles a set without a split.
void skip_excluded(slice& s, const disjunction& removed) {
  for (; s.avoided < removed.size(); ++s.avoided) {
    const auto excluding = std::ranges::find_if(removed[s.avoided], [&](const zone::constraint& c) {
      return (c.left == 0 || c.right == 0) && !s.rest.admits(c);
    });
    if (excluding == removed[s.avoided].end())
      return;
    add_cut(s.cuts, excluding->complement());
  }
}

bool restrict_by_leaf(disjunction& where, const formula& leaf, model::machine& state, reading how) try {
  if (leaf.kind == formula::form::atom) {
    zone::constraint added = evaluate(leaf.atom, state);
    if (how.negated)
      added = added.complement();
    for (conjunction& each : where)
      each.push_back(added);
  } else if ((state.value(leaf.test) != 0) == how.negated) {
    where.clear();
  }
  return false;
} catch (const model::fault&) {
  if (how.faulty == on_fault::raise)
    throw;
  if (how.faulty == on_fault::fails)
    where.clear();
  return true;
}

disjunction product(const disjunction& where, const disjunction& added) {
  disjunction result;
  for (const conjunction& second : added) {
    for (const conjunction& first : where) {
      conjunction& both = result.emplace_back(first);
      both.insert(both.end(), second.begin(), second.end());
      check_size(result.size());
    }
  }
  return result;
}

bool restrict_by_all(disjunction& where, std::span<const formula> parts, model::machine& state, reading how,
                     const deadlock_oracle& deadlock) {
  bool faulted = false;
  for (const formula& part : parts) {
    if (!restrict(where, part, state, how, deadlock))
      continue;
    faulted = true;
    if (how.faulty == on_fault::holds && part.parts.empty())
      break;
  }
  return faulted;
}

bool restrict_by_any(disjunction& where, std::span<const formula> parts, model::machine& state, reading how,
                     const deadlock_oracle& deadlock) {
  bool faulted = false;
  disjunction result;
  for (const formula& part : parts) {
    disjunction branch = where;
    faulted |= restrict(branch, part, state, how, deadlock);
    // A part that holds throughout decides the disjunction, and the rest is not evaluated.
    if (branch == where)
      return faulted;
    result.insert(result.end(), branch.begin(), branch.end());
    check_size(result.size());
  }
  where = std::move(result);
  return faulted;
}

} // namespace

std::span<const formula> conjuncts_of(const formula& f) {
  if (f.kind == formula::form::all)
    return f.parts;
  return {&f, 1};
}

condition::condition(const formula& source, const model::program& code) {
  if (source.defers_faults)
    deferring = &source;
  const std::span<const formula> parts = conjuncts_of(source);
  for (const formula& part : parts) {
    const model::clock_atom& atom = part.atom;
    const auto left = code.constant(atom.left);
    const auto right = code.constant(atom.right);
    const auto limit = code.constant(atom.limit);
    if (part.kind == formula::form::test && &part == &parts.front())
      test = part.test;
    else if (part.kind == formula::form::test)
      later_tests.push_back(part.test);
    else if (part.kind != formula::form::atom)
      others.push_back(&part);
    else if (left && right && limit)
      fixed.push_back({.left = static_cast<zone::clock_id>(*left),
                       .right = static_cast<zone::clock_id>(*right),
                       .limit = zone::bound::of(*limit, atom.strict)});
    else
      varying.push_back(atom);
  }
}

zone::constraint evaluate(const model::clock_atom& atom, model::machine& state) {
  return {.left = static_cast<zone::clock_id>(state.value(atom.left)),
          .right = static_cast<zone::clock_id>(state.value(atom.right)),
          .limit = zone::bound::of(state.value(atom.limit), atom.strict)};
}

bool restrict(disjunction& where, const formula& f, model::machine& state, reading how,
              const deadlock_oracle& deadlock) {
  if (where.empty())
    return false;
  if (f.kind == formula::form::test || f.kind == formula::form::atom)
    return restrict_by_leaf(where, f, state, how);
  if (f.kind == formula::form::deadlock || f.kind == formula::form::no_deadlock) {
    assert(deadlock);
    const bool wants_deadlock = (f.kind == formula::form::deadlock) != how.negated;
    where = product(where, deadlock(wants_deadlock));
    return false;
  }
  // De Morgan: a negated disjunction is a conjunction.
  if ((f.kind == formula::form::all) != how.negated)
    return restrict_by_all(where, f.parts, state, how, deadlock);
  return restrict_by_any(where, f.parts, state, how, deadlock);
}

std::optional<conjunction> past_of(const conjunction& wanted) {
  // The upper bounds come first. Under them each derived difference is decided by the clocks' regions.
  conjunction result;
  std::ranges::copy_if(wanted, std::back_inserter(result),
                       [](const zone::constraint& c) { return c.left != 0; });
  for (const zone::constraint& upper : wanted)
    for (const zone::constraint& lower : wanted)
      if (upper.right == 0 && lower.left == 0) {
        const zone::constraint gap{upper.left, lower.right, upper.limit + lower.limit};
        if (gap.left != gap.right)
          result.push_back(gap);
        else if (gap.limit < zone::bound::at_most(0))
          return std::nullopt;
      }
  return result;
}

// The complement of c1 && c2 && ... is the disjoint union of !c1, c1 && !c2, and so on. Each slice is split
// in that way along the next set that it meets.
disjunction outside(const zone::dbm& z, const disjunction& removed) {
  constexpr std::size_t slices_per_case = 10;
  disjunction result;
  std::vector<slice> open;
  open.push_back({.rest = z, .cuts = {}, .avoided = 0});
  for (std::size_t made = 0; !open.empty(); ++made) {
    check_size(made / slices_per_case);
    slice s = std::move(open.back());
    open.pop_back();
    skip_excluded(s, removed);
    if (s.avoided == removed.size()) {
      result.push_back(std::move(s.cuts));
      check_size(result.size());
      continue;
    }
    for (const zone::constraint& cut : removed[s.avoided++]) {
      if (s.rest.admits(cut.complement())) {
        open.push_back(s);
        narrow(open.back().rest, std::array{cut.complement()});
        add_cut(open.back().cuts, cut.complement());
      }
      if (!s.rest.constrain(cut))
        break;
      add_cut(s.cuts, cut);
    }
  }
  return result;
}

conjunction constraints_of(const zone::dbm& z) {
  conjunction result;
  for (zone::clock_id i = 0; i < z.dimension(); ++i)
    for (zone::clock_id j = 0; j < z.dimension(); ++j)
      if (const zone::bound limit = z.at(i, j); i != j && limit.is_finite())
        result.push_back({i, j, limit});
  return result;
}

std::optional<zone::dbm> zone_of(std::span<const zone::constraint> constraints, std::size_t clocks) {
  zone::dbm result = exact_universe(clocks);
  if (!result.constrain(constraints))
    return std::nullopt;
  return result;
}

zone::dbm exact_universe(std::size_t clocks) {
  return zone::dbm::universe(zone::space(clocks, zone::width::bits64));
}

bool holds_zero(const zone::dbm& z) { return zone::dbm(z.where()).compare(z).subset; }

} // namespace tdmacheck::explore
