#include "study/sweep/findings.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::sweep {
namespace {

using document::passage;
using document::value;

/// "A (3), B (1)", the most frequent first.
std::string by_count(const std::map<std::string, std::int64_t>& counts) {
  if (counts.empty())
    return "none";
  std::vector<std::pair<std::string, std::int64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> parts;
  parts.reserve(sorted.size());
  for (const auto& [name, count] : sorted)
    parts.push_back(fmt::format("{} ({})", name, count));
  return join(parts, ", ");
}

/// "1%" or "from 1% to 2%".
std::string text_of(const extent& numbers, double factor, std::string_view unit) {
  std::string least = fmt::format("{:.3g}{}", factor * numbers.least, unit);
  const std::string greatest = fmt::format("{:.3g}{}", factor * numbers.greatest, unit);
  if (least == greatest)
    return least;
  return fmt::format("from {} to {}", least, greatest);
}

/// A results file has only the number of queries.
std::string title_of_query(std::size_t query, const row_format& format) {
  if (format.scheme().queries.empty())
    return fmt::format("query {}", query + 1);
  return format.scheme().queries.at(query);
}

bool is_exact(const constraint_evidence& found) {
  const auto is_necessary = [](const necessity_evidence& each) { return each.necessary() == true; };
  return found.sufficient() == true && std::ranges::all_of(found.by_constraint, is_necessary);
}

class prose {
public:
  explicit prose(const summary& sum) : sum_(sum), constraints_(sum.format.constraints()) {}

  void add_to(document::result& out, const notes& remarks) const {
    out.continue_with(circumstances(remarks));
    out.add(risk());
    out.add(queries());
    out.add(errors());
    if (sum_.users_model) {
      out.add(users_model());
    } else {
      out.add(contradictions());
      out.add(evidence());
      out.add(lack_of_evidence());
    }
    out.add(users_constraints());
    out.add(claims());
  }

  [[nodiscard]] passage users_constraints() const {
    passage text;
    if (sum_.format.tested().empty())
      return text;
    if (sum_.tested.sufficient() == false)
      text.add("A contradiction: your constraints are not sufficient.");
    else if (is_exact(sum_.tested))
      text.add("Your constraints are necessary and sufficient on this grid.");
    else
      text.add("Your constraints, on this grid:");
    add_evidence(text, sum_.tested, sum_.format.tested(), 1);
    return text;
  }

private:
  /// Ends `opening` with the number of rows, and shows the first of them below it.
  void add_tally(passage& text, const std::string& opening, const tally& rows, int depth = 0) const {
    constexpr int witness_depth = 4;
    text.add(fmt::format("{} {}, such as", opening, counted(rows.count, "point")), depth);
    text.add(sum_.format.flags_of(rows.witness.value()), witness_depth);
  }

  [[nodiscard]] passage circumstances(const notes& remarks) const {
    passage text;
    if (sum_.pending() != 0)
      text.add(fmt::format("The sweep stopped {} short, because {}. With --out, the same command resumes it.",
                           counted(sum_.pending(), "point"), sum_.stopped));
    if (sum_.resumed != 0)
      text.add(fmt::format("{} came from the file of an earlier run.", counted(sum_.resumed, "result")));
    if (!sum_.first_skip.empty())
      text.add(fmt::format("Skipped points are invalid. For the first, {}.", sum_.first_skip));
    text.add_all(remarks);
    text.add_all(sum_.roundings);
    return text;
  }

  [[nodiscard]] passage queries() const {
    passage text;
    for (std::size_t k = 0; k < sum_.by_query.size(); ++k) {
      text.add(title_of_query(k, sum_.format));
      for (std::size_t answer = 0; answer < query_cells.size(); ++answer)
        if (const tally& rows = sum_.by_query[k].at(answer); rows.count != 0)
          add_tally(text, fmt::format("{} at", query_cells.at(answer)), rows, 1);
    }
    return text;
  }

  [[nodiscard]] passage errors() const {
    passage text;
    if (sum_.errors.count == 0)
      return text;
    add_tally(text, "The model is invalid, or has a run-time error, at", sum_.errors);
    if (!sum_.first_error().empty())
      text.add("There: " + sum_.first_error());
    return text;
  }

  [[nodiscard]] passage risk() const {
    passage text;
    if (!sum_.format.has_risk() || sum_.rows() == 0)
      return text;
    if (sum_.acceptable.count != 0)
      add_tally(text, fmt::format("The risk is at most {:g} a frame at", sum_.acceptable_risk.value()),
                sum_.acceptable);
    else if (sum_.acceptable_risk)
      text.add(
          fmt::format("At no point is the risk shown to be at most {:g} a frame.", *sum_.acceptable_risk));
    if (sum_.unknown_risks != 0)
      text.add(fmt::format("A limit left the risk unknown at {}.", counted(sum_.unknown_risks, "point")));
    text.add("The risk is an upper bound for the worst clocks, and assumes independent losses. A high bound "
             "is not a violation.");
    return text;
  }

  [[nodiscard]] passage users_model() const {
    passage text;
    text.add(fmt::format("The model is {}, as written.", sum_.users_model.value()));
    for (const auto& [cause, rows] : sum_.vacuous)
      add_tally(text, fmt::format("Not safe, because {}:", cause), rows);
    return text;
  }

  [[nodiscard]] passage contradictions() const {
    passage text;
    if (sum_.contradictions.count != 0)
      add_tally(text,
                fmt::format("A contradiction: the verdict is not that of {} at", constraints_.joint_name),
                sum_.contradictions);
    return text;
  }

  [[nodiscard]] passage evidence() const {
    passage text;
    if (sum_.evidence_by_nodes.empty())
      return text;
    text.add(fmt::format("{} on {}s. This rests only on the points that the zone explorer decided.",
                         constraints_.joint_name, constraints_.scope));
    for (const auto& [nodes, found] : sum_.evidence_by_nodes) {
      std::string title = counted(nodes, "node");
      if (is_exact(found))
        title += fmt::format(": {} are necessary and sufficient on this grid", constraints_.joint_name);
      text.add(title, 1);
      add_evidence(text, found, constraints_.names, 2);
    }
    return text;
  }

  void add_evidence(passage& text, const constraint_evidence& found, const std::vector<std::string>& names,
                    int depth) const {
    add_sufficiency(text, found, names.size() == 3 ? "all three" : "all", depth);
    // A proof has many assumptions that no point of a grid breaks.
    constexpr std::size_t most_listed_apart = 3;
    std::vector<std::string> untested;
    for (std::size_t k = 0; k < found.by_constraint.size(); ++k) {
      if (names.size() > most_listed_apart && !found.by_constraint[k].necessary().has_value())
        untested.push_back(names.at(k));
      else
        add_necessity(text, names.at(k), found.by_constraint[k], depth);
    }
    if (!untested.empty())
      text.add("untested, since at no point one alone fails: " + enumerate(untested, untested.size()), depth);
  }

  void add_sufficiency(passage& text, const constraint_evidence& found, const char* all, int depth) const {
    const std::optional<bool> sufficient = found.sufficient();
    if (!sufficient.has_value())
      text.add(fmt::format("sufficiency untested: at no point do {} hold", all), depth);
    else if (*sufficient)
      text.add(fmt::format("sufficient: {} wherever {} hold, at {}", sum_.format.word_for(verdict::safe), all,
                           counted(found.all_hold, "point")),
               depth);
    else
      add_tally(
          text,
          fmt::format("NOT sufficient: {} although {} hold at", sum_.format.word_for(verdict::unsafe), all),
          found.unsafe_although_all_hold, depth);
  }

  void add_necessity(passage& text, const std::string& name, const necessity_evidence& found,
                     int depth) const {
    const std::optional<bool> necessary = found.necessary();
    if (!necessary.has_value())
      text.add(name + " untested: at no point does it alone fail", depth);
    else if (*necessary)
      add_tally(text,
                fmt::format("{} necessary: {} wherever it fails; it alone fails at", name,
                            sum_.format.word_for(verdict::unsafe)),
                found.unsafe_where_it_alone_fails, depth);
    else
      add_tally(
          text,
          fmt::format("{} not necessary: {} although it fails at", name, sum_.format.word_for(verdict::safe)),
          found.safe_although_it_fails, depth);
  }

  [[nodiscard]] passage lack_of_evidence() const {
    passage text;
    if (sum_.without_evidence == 0)
      return text;
    text.add(fmt::format("The message engine decided {}. Its bounds on a {} are {} restated, so those are no",
                         counted(sum_.without_evidence, constraints_.scope + " point"), constraints_.scope,
                         constraints_.joint_name));
    text.add("evidence for the constraints; --engine zones gives evidence.");
    return text;
  }

  [[nodiscard]] passage claims() const {
    passage text;
    if (sum_.claims_by_case.empty())
      return text;
    text.add("The proof's claims on all reachable states, with the points at which they fail:");
    for (const auto& [where, seen] : sum_.claims_by_case) {
      std::string title = fmt::format("{}: {}", where, counted(seen.points, "point"));
      if (seen.undecided != 0)
        title += fmt::format(", {} not fully explored", seen.undecided);
      text.add(title, 1);
      text.add("break first: " + by_count(seen.break_first), 2);
      text.add("false: " + by_count(seen.broken), 2);
    }
    return text;
  }

  const summary& sum_;
  const protocol::published_constraints& constraints_;
};

value tested(std::optional<bool> answer) {
  if (!answer.has_value())
    return "untested";
  return *answer;
}

value witness_of(const tally& rows, const row_format& format) {
  if (!rows.witness)
    return nullptr;
  return format.flags_of(*rows.witness);
}

value data_of(const necessity_evidence& found, const row_format& format) {
  const tally& decisive =
      found.necessary() == false ? found.safe_although_it_fails : found.unsafe_where_it_alone_fails;
  return {{"necessary", tested(found.necessary())},
          {"unsafe_where_it_alone_fails", found.unsafe_where_it_alone_fails.count},
          {"safe_although_it_fails", found.safe_although_it_fails.count},
          {"witness", witness_of(decisive, format)}};
}

value data_of(std::int64_t nodes, const constraint_evidence& found, const row_format& format) {
  value entry{{format.nodes_column(), nodes},
              {"sufficient", tested(found.sufficient())},
              {"all_hold", found.all_hold},
              {"witness", witness_of(found.unsafe_although_all_hold, format)}};
  for (std::size_t k = 0; k < found.by_constraint.size(); ++k)
    entry[lower_case(format.constraints().names.at(k))] = data_of(found.by_constraint[k], format);
  return entry;
}

value data_of(const extent& numbers) {
  if (numbers.is_empty())
    return nullptr;
  return {{"smallest", numbers.least}, {"largest", numbers.greatest}};
}

void add_risk_data(value& data, const summary& sum) {
  data["risk"] = data_of(sum.risk);
  data["risk_unknown"] = sum.unknown_risks + sum.pending();
  if (sum.acceptable_risk)
    data["risk_acceptable"] = sum.acceptable.count;
}

void add_constraint_data(value& data, const summary& sum) {
  const std::string networks = sum.format.constraints().scope + "s";
  if (sum.format.tested().empty())
    data["contradictions"] = sum.contradictions.count;
  else
    data[sum.format.constraints().scope + "_contradictions"] = sum.contradictions.count;
  data[networks + "_without_evidence"] = sum.without_evidence;
  data[networks] = value::array();
  for (const auto& [nodes, found] : sum.evidence_by_nodes)
    data[networks].push_back(data_of(nodes, found, sum.format));
}

void add_query_data(value& data, const summary& sum) {
  data["queries"] = value::array();
  for (std::size_t k = 0; k < sum.by_query.size(); ++k) {
    value entry{{"query", title_of_query(k, sum.format)}};
    for (std::size_t answer = 0; answer < query_cells.size(); ++answer)
      entry[query_cells.at(answer)] = sum.by_query[k].at(answer).count;
    data["queries"].push_back(std::move(entry));
  }
}

void add_tested_data(value& data, const summary& sum) {
  constraint_evidence found = sum.tested;
  found.by_constraint.resize(sum.format.tested().size()); // No point may have a verdict.
  data["contradictions"] = found.unsafe_although_all_hold.count;
  data["unnecessary"] = found.safe_although_one_fails.count;
  if (found.by_constraint.empty())
    return;
  data["sufficient"] = tested(found.sufficient());
  data["all_hold"] = found.all_hold;
  data["contradiction_witness"] = witness_of(found.unsafe_although_all_hold, sum.format);
  data["unnecessary_witness"] = witness_of(found.safe_although_one_fails, sum.format);
  for (std::size_t k = 0; k < found.by_constraint.size(); ++k) {
    value entry{{"name", sum.format.tested()[k]}};
    entry.update(data_of(found.by_constraint[k], sum.format));
    data["tested_constraints"].push_back(std::move(entry));
  }
}

void add_data(value& data, const summary& sum, const notes& remarks) {
  data["points"] = sum.points;
  data[sum.format.word_for(verdict::safe)] = sum.safe;
  data[sum.format.word_for(verdict::unsafe)] = sum.unsafe;
  data["unknown"] = sum.unknown + sum.pending();
  if (sum.users_model || sum.format.has_queries())
    data["errors"] = sum.errors.count;
  if (sum.errors.count != 0)
    data["first_error"] = {{"witness", witness_of(sum.errors, sum.format)}, {"message", sum.first_error()}};
  if (sum.format.has_queries())
    add_query_data(data, sum);
  data["skipped"] = sum.skipped;
  data["pending"] = sum.pending();
  data["resumed"] = sum.resumed;
  if (sum.format.scheme().duty_cycle != nullptr)
    data["duty_cycle"] = data_of(sum.duty_cycle);
  if (sum.format.has_risk())
    add_risk_data(data, sum);
  if (sum.format.constraints().exist())
    add_constraint_data(data, sum);
  if (sum.users_model || sum.format.has_queries() || !sum.format.tested().empty())
    add_tested_data(data, sum);
  data["notes"] = remarks;
  for (const std::string& rounding : sum.roundings)
    data["notes"].push_back(rounding);
  if (sum.users_model)
    data["model"] = *sum.users_model;
  for (const auto& [cause, rows] : sum.vacuous)
    data["vacuous"].push_back(
        {{"cause", cause}, {"points", rows.count}, {"witness", witness_of(rows, sum.format)}});
  for (const auto& [where, seen] : sum.claims_by_case)
    data["lemmas"][where] = {{"points", seen.points},
                             {"undecided", seen.undecided},
                             {"break_first", seen.break_first},
                             {"false", seen.broken}};
}

std::string headline_of(const summary& sum) {
  std::string text =
      fmt::format("{}: {} {}, {} {}, {} unknown", counted(sum.points, "point"), with_thousands(sum.safe),
                  sum.format.word_for(verdict::safe), with_thousands(sum.unsafe),
                  sum.format.word_for(verdict::unsafe), with_thousands(sum.unknown + sum.pending()));
  if (sum.errors.count != 0)
    text += fmt::format(", {} with an error", with_thousands(sum.errors.count));
  if (!sum.format.has_queries())
    text += fmt::format(", {} skipped", with_thousands(sum.skipped));
  return text + ".";
}

document::tone tone_of(const summary& sum) {
  if (sum.has_contradictions())
    return document::tone::bad;
  if (sum.safe != 0 && sum.safe == sum.points - sum.skipped)
    return document::tone::good;
  return document::tone::undecided;
}

} // namespace

void add_tested_constraints(document::result& out, const summary& sum) {
  if (sum.format.tested().empty())
    return;
  out.add(prose(sum).users_constraints());
  add_tested_data(out.data(), sum);
}

void add_findings(document::result& out, const summary& sum, const notes& remarks) {
  out.mood = tone_of(sum);
  out.headline = headline_of(sum);
  constexpr double percent = 100;
  if (!sum.duty_cycle.is_empty())
    out.add_fact("Duty cycle", text_of(sum.duty_cycle, percent, "%"));
  if (!sum.risk.is_empty())
    out.add_fact("Risk", text_of(sum.risk, 1, "") + " a frame");
  prose(sum).add_to(out, remarks);
  add_data(out.data(), sum, remarks);
}

} // namespace tdmacheck::sweep
