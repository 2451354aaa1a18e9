#include "study/prove/proof_run.hpp"

#include <algorithm>

namespace tdmacheck::study {

std::vector<std::string> proof_run::assumptions() const {
  std::vector<std::string> names;
  for (const proof::fact& f : script.facts)
    if (f.kind == proof::role::assumption && std::ranges::count(result.unmet, f.name) == 0)
      names.push_back(f.name);
  return names;
}

std::vector<std::string> names_of(const std::vector<const proof::symbol*>& constants) {
  std::vector<std::string> names;
  names.reserve(constants.size());
  for (const proof::symbol* constant : constants)
    names.push_back(proof::qualified_name(*constant));
  return names;
}

} // namespace tdmacheck::study
