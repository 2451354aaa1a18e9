#include "proof/result.hpp"

#include "proof/script.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace tdmacheck::proof {
namespace {

std::string links_text(const std::vector<std::int64_t>& matrix, std::int64_t nodes) {
  constexpr std::size_t most_listed = 40;
  std::vector<std::string> links;
  bool is_clique = true;
  for (std::int64_t k = 0; const std::int64_t linked : matrix) {
    is_clique &= (linked != 0) == (k / nodes != k % nodes);
    if (linked != 0)
      links.push_back(fmt::format("{}>{}", k / nodes, k % nodes));
    ++k;
  }
  if (is_clique)
    return "a clique";
  return links.empty() ? "no links" : "links " + enumerate(links, most_listed);
}

} // namespace

status proof_result::overall() const {
  status worst = instance && !trusted.empty() ? status::proved : status::open;
  for (const std::vector<obligation>* list : {&obligations, &lemmas, &theorems, &trusted})
    for (const obligation& o : *list)
      if (o.state != status::proved && worst != status::refuted)
        worst = o.state;
  return worst;
}

std::string parameters_text(const script& proof, const model::constants& values) {
  std::vector<std::string> parts;
  const std::int64_t nodes = values.at("N")[0];
  for (const symbol* constant : proof.symbolic) {
    const std::vector<std::int64_t>& numbers = values.at(constant->name);
    if (constant->name == "link" && std::ssize(numbers) == nodes * nodes)
      parts.push_back(links_text(numbers, nodes));
    else
      parts.push_back(fmt::format("{}={}", constant->name, fmt::join(numbers, ",")));
  }
  return join(parts, ", ");
}

} // namespace tdmacheck::proof
