#include "analysis/sweep_summary.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace tdmacheck::analysis {

std::optional<bool> clique_evidence::sufficient() const {
  return all_hold == 0 ? std::nullopt : std::optional(unsafe_although_all_hold.count == 0);
}

std::optional<bool> clique_evidence::necessary(std::size_t constraint) const {
  if (safe_although_it_fails.at(constraint).count != 0)
    return false;
  return unsafe_where_it_alone_fails.at(constraint).count == 0 ? std::nullopt : std::optional(true);
}

bool sweep_summary::has_undecided_lemmas() const {
  return std::ranges::any_of(lemmas, [](const auto& entry) { return entry.second.undecided != 0; });
}

void sweep_summary::add(const sweep_row& row) {
  const bool is_safe = row.answer == verdict::safe;
  ++(is_safe ? safe : row.answer == verdict::unsafe ? unsafe : unknown);
  if (!row.vacuous_because.empty())
    vacuous[row.vacuous_because].add(row);
  if (!row.lemmas.empty()) {
    std::vector<std::string> failing;
    for (std::size_t k = 0; k < 3; ++k)
      if (!row.holds(k))
        failing.push_back(fmt::format("C{}", k + 1));
    lemma_evidence& seen =
        lemmas[!row.clique       ? "not a clique"
               : failing.empty() ? "C1-C3 hold"
                                 : enumerate(failing) + (failing.size() == 1 ? " fails" : " fail")];
    ++seen.points;
    seen.undecided += std::ranges::count(row.lemmas, std::optional<bool>()) != 0 ? 1 : 0;
    for (const std::string& name : split(row.break_first, " "))
      ++seen.break_first[name];
    for (std::size_t k = 0; k < claims.size(); ++k)
      if (row.lemmas[k] == false)
        ++seen.broken[claims[k]];
  }
  if (!row.clique || row.answer == verdict::unknown)
    return;
  const auto failing = std::ranges::count_if(row.slack, [](wide slack) { return slack <= 0; });
  if (row.nodes >= 3 && is_safe != (failing == 0))
    contradictions.add(row);
  if (row.used != engine::zones) {
    ++cliques_without_evidence;
    return;
  }
  clique_evidence& evidence = cliques[row.nodes];
  evidence.all_hold += failing == 0 ? 1 : 0;
  if (failing == 0 && !is_safe)
    evidence.unsafe_although_all_hold.add(row);
  for (std::size_t k = 0; k < 3; ++k)
    if (!row.holds(k) && (is_safe || failing == 1))
      (is_safe ? evidence.safe_although_it_fails : evidence.unsafe_where_it_alone_fails).at(k).add(row);
}

} // namespace tdmacheck::analysis
