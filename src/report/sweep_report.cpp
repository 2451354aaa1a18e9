#include "report/sweep_report.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

using analysis::clique_evidence;
using analysis::sweep_summary;
using analysis::tally;

std::string flags_of(const analysis::sweep_row& row) {
  const gmac::timing& t = row.time;
  return fmt::format("--nodes {} --frame {} --active {} --k0 {} --guard {} --tail {} --min {} --max {}",
                     row.nodes, t.frame, t.active, t.k0, t.guard, t.tail, t.min, t.max);
}

std::string with_witness(const tally& rows) {
  return fmt::format("{}, such as\n        {}", counted(rows.count, "point"), flags_of(rows.witness.value()));
}

std::string evidence_text(std::int64_t nodes, const clique_evidence& e) {
  const bool confirmed =
      e.sufficient() == true && e.necessary(0) == true && e.necessary(1) == true && e.necessary(2) == true;
  std::string text = fmt::format("  {}{}\n", counted(nodes, "node"),
                                 confirmed ? ": C1-C3 are necessary and sufficient on this grid" : "");
  if (!e.sufficient())
    text += "    sufficiency untested: at no point do all three hold\n";
  else if (*e.sufficient())
    text +=
        fmt::format("    sufficient: safe wherever all three hold, at {}\n", counted(e.all_hold, "point"));
  else
    text += fmt::format("    NOT sufficient: unsafe although all three hold at {}\n",
                        with_witness(e.unsafe_although_all_hold));
  for (std::size_t k = 0; k < 3; ++k)
    if (!e.necessary(k))
      text += fmt::format("    C{} untested: at no point does it alone fail\n", k + 1);
    else if (*e.necessary(k))
      text += fmt::format("    C{} necessary: unsafe wherever it fails; it alone fails at {}\n", k + 1,
                          with_witness(e.unsafe_where_it_alone_fails.at(k)));
    else
      text += fmt::format("    C{} not necessary: safe although it fails at {}\n", k + 1,
                          with_witness(e.safe_although_it_fails.at(k)));
  return text;
}

std::string by_count(const std::map<std::string, std::int64_t>& counts) {
  std::vector<std::pair<std::string, std::int64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  std::string text;
  for (const auto& [name, count] : sorted)
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", name, count);
  return text.empty() ? "none" : text;
}

std::string lemmas_text(const sweep_summary& s) {
  std::string text =
      s.lemmas.empty()
          ? ""
          : "\nThe proof's claims on all reachable states, with the points at which they fail:\n";
  for (const auto& [where, seen] : s.lemmas)
    text +=
        fmt::format("  {}: {}{}\n    break first: {}\n    false: {}\n", where, counted(seen.points, "point"),
                    seen.undecided == 0 ? "" : fmt::format(", {} not fully explored", seen.undecided),
                    by_count(seen.break_first), by_count(seen.broken));
  return text;
}

/// C1 to C3 were derived for the shipped protocol, so an edited one is only compared with them.
std::string edited_model_text(const sweep_summary& s) {
  std::string text = fmt::format("\nThe model is {}, as written.\n", s.edited_model.value());
  for (const auto& [cause, rows] : s.vacuous)
    text += fmt::format("Not safe, because {}: {}\n", cause, with_witness(rows));
  if (s.contradictions.count != 0)
    text += fmt::format("Its verdict differs from what C1-C3 give for the shipped protocol at {}\n",
                        with_witness(s.contradictions));
  return text;
}

std::string as_text(const sweep_summary& s, const notes& remarks) {
  std::string text = fmt::format("{}: {} safe, {} unsafe, {} unknown, {} skipped.\n",
                                 counted(s.points, "point"), with_thousands(s.safe), with_thousands(s.unsafe),
                                 with_thousands(s.unknown + s.pending()), with_thousands(s.skipped));
  if (s.pending() != 0)
    text += fmt::format("The sweep stopped {} short, because {}. With --out, the same command resumes it.\n",
                        counted(s.pending(), "point"), s.stopped);
  if (s.resumed != 0)
    text += fmt::format("{} came from the file of an earlier run.\n", counted(s.resumed, "result"));
  if (!s.first_skip.empty())
    text += fmt::format("Skipped points are invalid. For the first, {}.\n", s.first_skip);
  for (const notes* list : {&remarks, &s.roundings})
    for (const std::string& remark : *list)
      text += remark + "\n";
  if (s.edited_model)
    return text + edited_model_text(s) + lemmas_text(s);
  if (s.contradictions.count != 0)
    text += fmt::format("\nA contradiction: the verdict is not that of C1-C3 at {}\n",
                        with_witness(s.contradictions));
  if (!s.cliques.empty())
    text += "\nC1-C3 on cliques. This rests only on the points that the zone explorer decided.\n";
  for (const auto& [nodes, evidence] : s.cliques)
    text += evidence_text(nodes, evidence);
  if (s.cliques_without_evidence != 0)
    text += fmt::format(
        "\nThe message engine decided {}. Its bounds on a clique are C1-C3 restated, so those are no\n"
        "evidence for the constraints; --engine zones gives evidence.\n",
        counted(s.cliques_without_evidence, "clique point"));
  return text + lemmas_text(s);
}

json tested(std::optional<bool> answer) { return answer ? json(*answer) : json("untested"); }
json witness_of(const tally& rows) { return rows.witness ? json(flags_of(*rows.witness)) : json(); }

json as_json(const sweep_summary& s, const notes& remarks) {
  json out{{"points", s.points},
           {"safe", s.safe},
           {"unsafe", s.unsafe},
           {"unknown", s.unknown + s.pending()},
           {"skipped", s.skipped},
           {"pending", s.pending()},
           {"resumed", s.resumed},
           {"contradictions", s.contradictions.count},
           {"cliques_without_evidence", s.cliques_without_evidence},
           {"cliques", json::array()},
           {"notes", remarks}};
  if (s.edited_model)
    out["model"] = *s.edited_model;
  for (const auto& [cause, rows] : s.vacuous)
    out["vacuous"].push_back({{"cause", cause}, {"points", rows.count}, {"witness", witness_of(rows)}});
  for (const std::string& rounding : s.roundings)
    out["notes"].push_back(rounding);
  for (const auto& [where, seen] : s.lemmas)
    out["lemmas"][where] = {{"points", seen.points},
                            {"undecided", seen.undecided},
                            {"break_first", seen.break_first},
                            {"false", seen.broken}};
  for (const auto& [nodes, e] : s.cliques) {
    json entry{{"nodes", nodes},
               {"sufficient", tested(e.sufficient())},
               {"all_hold", e.all_hold},
               {"witness", witness_of(e.unsafe_although_all_hold)}};
    for (std::size_t k = 0; k < 3; ++k)
      entry[fmt::format("c{}", k + 1)] = {
          {"necessary", tested(e.necessary(k))},
          {"unsafe_where_it_alone_fails", e.unsafe_where_it_alone_fails.at(k).count},
          {"safe_although_it_fails", e.safe_although_it_fails.at(k).count},
          {"witness",
           witness_of(
               (e.necessary(k) == false ? e.safe_although_it_fails : e.unsafe_where_it_alone_fails).at(k))}};
    out["cliques"].push_back(entry);
  }
  return out;
}

} // namespace

std::string render(const sweep_summary& summary, const notes& remarks, style as) {
  return as == style::data ? dumped(as_json(summary, remarks)) : as_text(summary, remarks);
}

} // namespace tdmacheck::report
