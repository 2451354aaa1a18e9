#include "proof/result.hpp"

#include "proof/script.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace tdmacheck::proof {
namespace {

template <class Obligation, class Result>
std::vector<Obligation*> obligations_in(Result& result) {
  std::vector<Obligation*> all;
  for (auto* list : {&result.lemmas, &result.obligations, &result.theorems})
    for (Obligation& o : *list)
      all.push_back(&o);
  return all;
}

} // namespace

std::string obligation::title() const {
  if (action.empty())
    return claim;
  return claim + " / " + action;
}

std::vector<obligation*> proof_result::all_obligations() { return obligations_in<obligation>(*this); }

std::vector<const obligation*> proof_result::all_obligations() const {
  return obligations_in<const obligation>(*this);
}

status proof_result::overall() const {
  std::set<status> seen;
  for (const obligation* o : all_obligations())
    seen.insert(o->state);
  for (const axiom_check& axioms : trusted)
    seen.insert(axioms.state);
  if (seen.contains(status::refuted))
    return status::refuted;
  // Without an instance the assumptions may be contradictory, and then anything follows from them.
  if (seen.contains(status::open) || !instance || trusted.empty())
    return status::open;
  return status::proved;
}

std::string parameters_text(const script& proof, const model::constants& values) {
  if (proof.symbolic.empty())
    return "the fixed constants";
  std::vector<std::string> parts;
  for (const symbol* constant : proof.symbolic) {
    if (std::optional<std::string> words = proof.protocol->in_words(constant->name, values))
      parts.push_back(std::move(*words));
    else
      parts.push_back(fmt::format("{}={}", constant->name, fmt::join(values.at(constant->name), ",")));
  }
  return join(parts, ", ");
}

} // namespace tdmacheck::proof
