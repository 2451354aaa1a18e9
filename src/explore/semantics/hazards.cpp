#include "explore/semantics/hazards.hpp"

namespace tdmacheck::explore {

using model::formula;

void keep_meeting(disjunction& pieces, const zone::dbm& z) {
  std::erase_if(pieces,
                [&](const conjunction& each) { return !each.empty() && !zone::dbm(z).constrain(each); });
}

// A part is evaluated where those before it hold, in a conjunction, or fail, in a disjunction. Working back
// from the leaves that fault splits no zone where there are none.
std::vector<hazard> hazards_of(const formula& f, model::machine& state, const zone::dbm& z,
                               const deadlock_oracle& deadlock) {
  try {
    if (f.kind == formula::form::test)
      state.value(f.test);
    else if (f.kind == formula::form::atom)
      evaluate(f.atom, state);
  } catch (const model::fault& failure) {
    return {hazard(failure, everywhere())};
  }
  const reading undecided{.faulty = on_fault::fails, .negated = f.kind == formula::form::any};
  std::vector<hazard> result;
  for (std::size_t k = 0; k < f.parts.size(); ++k) {
    const formula& part = f.parts[k];
    const std::vector<hazard> inner = hazards_of(part, state, z, deadlock);
    for (const hazard& found : inner) {
      disjunction where = found.where();
      for (std::size_t earlier = 0; earlier < k && !where.empty(); ++earlier) {
        restrict(where, f.parts[earlier], state, undecided, deadlock);
        keep_meeting(where, z);
      }
      if (!where.empty())
        result.emplace_back(found, std::move(where));
    }
    // No valuation gets past an integer test that faults, or that decides the junction.
    if (part.kind == formula::form::test &&
        (!inner.empty() || (state.value(part.test) != 0) == undecided.negated))
      break;
  }
  return result;
}

void raise_hazard(const formula& f, model::machine& state, const zone::dbm& z,
                  const deadlock_oracle& deadlock) {
  if (const std::vector<hazard> found = hazards_of(f, state, z, deadlock); !found.empty())
    throw hazard(found.front());
}

} // namespace tdmacheck::explore
