#include "proof/dependencies.hpp"

#include "proof/closure.hpp"

#include <cassert>

namespace tdmacheck::proof {

std::set<std::string> support_of(const std::set<std::string>& claims, const proof_result& result) {
  uses<std::string> direct;
  for (const obligation* o : result.all_obligations())
    direct[o->claim].insert(o->used.begin(), o->used.end());
  return closure_of(claims, direct);
}

/// The invariants in a claim's support use no others, so if all their obligations hold they are inductive by
/// themselves, whatever becomes of the rest.
std::optional<std::string> gap_below(const std::string& claim, const proof_result& result) {
  if (!result.instance)
    return "no parameters are known to meet the assumptions";
  if (result.trusted.empty())
    return "the axioms are not checked";
  for (const axiom_check& axioms : result.trusted)
    if (axioms.state != status::proved)
      return fmt::format("it rests on the axioms of {}, which are {}", axioms.name, name_of(axioms.state));
  const std::set<std::string> support = support_of({claim}, result);
  assert(support.contains(claim));
  for (const obligation* o : result.all_obligations())
    if (support.contains(o->claim) && !o->follows)
      return fmt::format("it rests on {}, which is {}", o->title(), name_of(o->state));
  return std::nullopt;
}

void withdraw_unsupported(proof_result& result) {
  for (std::vector<obligation>* list : {&result.lemmas, &result.theorems})
    for (obligation& o : *list) {
      assert(o.follows || o.state != status::proved);
      if (!o.follows)
        continue;
      if (std::optional<std::string> gap = gap_below(o.claim, result)) {
        o.state = status::open;
        o.why_open = std::move(*gap);
      }
    }
}

} // namespace tdmacheck::proof
