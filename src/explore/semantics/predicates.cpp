#include "explore/semantics/predicates.hpp"

#include "explore/semantics/hazards.hpp"

#include <algorithm>

namespace tdmacheck::explore {

using model::formula;

namespace {

disjunction faultless_pieces_of(const formula& f, stepper& steps, const zone::dbm& z) {
  reading how;
  if (f.defers_faults)
    how.faulty = on_fault::fails;
  disjunction cases = everywhere();
  // Weeding after each conjunct keeps a conjunction of choices from multiplying out.
  for (const formula& part : conjuncts_of(f)) {
    restrict(cases, part, steps.state(), how, deadlock_in(steps, z));
    keep_meeting(cases, z);
  }
  return cases;
}

} // namespace

std::optional<conjunction> leading_into(conjunction wanted, stepper& steps) {
  if (wanted.empty() || !steps.may_delay())
    return wanted;
  conjunction invariant;
  steps.invariant(invariant);
  wanted.insert(wanted.end(), invariant.begin(), invariant.end());
  return past_of(wanted);
}

bool is_endless(const conjunction& piece, stepper& steps) {
  const auto caps = [](const zone::constraint& c) { return c.right == 0; };
  conjunction invariant;
  steps.invariant(invariant);
  return steps.may_delay() && std::ranges::none_of(invariant, caps) && std::ranges::none_of(piece, caps);
}

deadlock_oracle deadlock_in(stepper& steps, const zone::dbm& z) {
  return [&steps, &z](bool stuck) {
    disjunction live;
    for (const stepper::move& m : steps.moves()) {
      std::optional<conjunction> able = steps.enabling(m);
      if (able)
        able = leading_into(std::move(*able), steps);
      if (!able)
        continue;
      const bool throughout =
          std::ranges::none_of(*able, [&](const zone::constraint& c) { return z.admits(c.complement()); });
      if (throughout && stuck)
        return disjunction{};
      if (throughout)
        return disjunction{*able};
      live.push_back(std::move(*able));
    }
    if (stuck)
      live = outside(z, live);
    if (steps.lists_all() || (stuck && live.empty()))
      return live;
    // The moves that were left out may become possible after a delay.
    stepper complete = steps;
    complete.list_moves();
    return deadlock_in(complete, z)(stuck);
  };
}

disjunction pieces_or_hazards_of(const formula& f, stepper& steps, const zone::dbm& z) {
  disjunction cases = faultless_pieces_of(f, steps, z);
  if (f.defers_faults)
    for (const hazard& found : hazards_of(f, steps.state(), z, deadlock_in(steps, z)))
      cases.insert(cases.end(), found.where().begin(), found.where().end());
  return cases;
}

void raise_deferred(const formula& f, stepper& steps, const zone::dbm& z) {
  if (f.defers_faults)
    raise_hazard(f, steps.state(), z, deadlock_in(steps, z));
}

disjunction pieces_of(const formula& f, stepper& steps, const zone::dbm& z) {
  raise_deferred(f, steps, z);
  return faultless_pieces_of(f, steps, z);
}

std::optional<conjunction> meet(const zone::dbm& z, const formula& f, stepper& steps) {
  if (f.kind == formula::form::test) {
    if (steps.state().value(f.test) == 0)
      return std::nullopt;
    return conjunction{};
  }
  if (f.kind == formula::form::any) {
    raise_deferred(f, steps, z);
    for (const formula& part : f.parts)
      if (std::optional<conjunction> hit = meet(z, part, steps))
        return hit;
    return std::nullopt;
  }
  if (f.kind == formula::form::atom) {
    const zone::constraint c = evaluate(f.atom, steps.state());
    if (!z.admits(c))
      return std::nullopt;
    return conjunction{c};
  }
  // Most states fail a conjunction at its integer test, which is known without any allocation.
  if (!f.parts.empty() && f.parts[0].kind == formula::form::test && steps.state().value(f.parts[0].test) == 0)
    return std::nullopt;
  disjunction cases = pieces_of(f, steps, z);
  if (cases.empty())
    return std::nullopt;
  return std::move(cases[0]);
}

} // namespace tdmacheck::explore
