#include "proof/dependencies.hpp"

namespace tdmacheck::proof {

std::vector<obligation*> all_obligations(proof_result& result) {
  std::vector<obligation*> all;
  for (std::vector<obligation>* list : {&result.lemmas, &result.obligations, &result.theorems})
    for (obligation& o : *list)
      all.push_back(&o);
  return all;
}

std::set<std::string> support_of(std::set<std::string> claims, proof_result& result) {
  const std::vector<obligation*> all = all_obligations(result);
  for (std::size_t known = 0; known != claims.size();) {
    known = claims.size();
    for (const obligation* o : all)
      if (claims.contains(o->claim))
        claims.insert(o->used.begin(), o->used.end());
  }
  return claims;
}

/// The invariants in a claim's support use no others, so if all their obligations hold they are inductive by
/// themselves, whatever becomes of the rest.
std::optional<std::string> gap_below(const std::string& claim, proof_result& result) {
  if (!result.instance)
    return "no parameters are known to meet the assumptions";
  if (result.trusted.empty())
    return "the axioms are not checked";
  for (const obligation& axioms : result.trusted)
    if (axioms.state != status::proved)
      return fmt::format("it rests on the axioms of {}, which are {}", axioms.claim, name_of(axioms.state));
  const std::set<std::string> support = support_of({claim}, result);
  for (const obligation* o : all_obligations(result))
    if (support.contains(o->claim) && !o->follows)
      return fmt::format("it rests on {}, which is {}", o->title(), name_of(o->state));
  return std::nullopt;
}

void withdraw_unsupported(proof_result& result) {
  for (std::vector<obligation>* list : {&result.lemmas, &result.theorems})
    for (obligation& o : *list) {
      if (!o.follows)
        continue;
      if (std::optional<std::string> gap = gap_below(o.claim, result)) {
        o.state = status::open;
        o.why_open = std::move(*gap);
      }
    }
}

} // namespace tdmacheck::proof
