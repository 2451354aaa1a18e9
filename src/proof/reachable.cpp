#include "proof/reachable.hpp"

#include <algorithm>

namespace tdmacheck::proof {

using end = explore::outcome::end;

search_for_breaches find_breaches(const concrete_proof& concrete, std::uint64_t max_visited,
                                  const budget& limits) {
  search_for_breaches result;
  std::set<const fact*> broken;
  // Once these are known to be false, the other claims can do with extrapolation, and so with far fewer
  // zones.
  std::set<const fact*> need_exact;
  for (const concrete_proof::breach& b : concrete.breaches())
    if (concrete.needs_exact_zones(*b.claim))
      need_exact.insert(b.claim);
  bool exact = !need_exact.empty();
  const auto inspect = [&](explore::stepper& steps,
                           const zone::dbm& z) -> std::optional<explore::conjunction> {
    const bool is_first = result.break_first.empty();
    for (const concrete_proof::breach& b : concrete.breaches())
      if (!broken.contains(b.claim) && concrete.find(b, steps, z)) {
        broken.insert(b.claim);
        result.broken.push_back(b.claim);
        need_exact.erase(b.claim);
        if (is_first && b.claim->kind == role::invariant)
          result.break_first.push_back(b.claim->name);
      }
    if (exact && need_exact.empty())
      return explore::conjunction{};
    return std::nullopt;
  };
  const explore::search_options options{.want_run = false, .max_visited = max_visited};
  if (exact) {
    result.ending = explore::search(concrete.net(), {.inspect = inspect, .needs = explore::precision::exact},
                                    options, limits);
    if (result.ending.kind != end::found)
      return result;
  }
  exact = false;
  explore::question rest{.inspect = inspect};
  for (const concrete_proof::breach& b : concrete.breaches())
    if (!broken.contains(b.claim))
      rest.observed.push_back(b.where);
  result.ending = explore::search(concrete.net(), rest, options, limits);
  return result;
}

evaluation evaluate(const script& proof, const model::constants& values, const budget& limits) {
  concrete_proof concrete(proof, values, limits);
  for (const fact& f : proof.facts)
    if (f.kind != role::assumption)
      concrete.watch(f);
  const search_for_breaches found = find_breaches(concrete, UINT64_MAX, limits);
  if (found.ending.kind == end::fault)
    throw input_error("{}", found.ending.reason);
  evaluation result{.break_first = found.break_first,
                    .zones = found.ending.counts.zones_stored,
                    .stopped = found.ending.reason};
  for (const fact& f : proof.facts) {
    if (f.kind == role::assumption)
      continue;
    std::optional<bool> holds;
    if (std::ranges::count(found.broken, &f) != 0)
      holds = false;
    else if (found.ending.kind == end::exhausted)
      holds = true;
    result.holds.emplace_back(f.name, holds);
  }
  return result;
}

} // namespace tdmacheck::proof
