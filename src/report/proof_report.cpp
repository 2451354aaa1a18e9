#include "report/proof_report.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

using proof::obligation;
using proof::status;

std::string title_of(const obligation& o) { return o.action.empty() ? o.claim : o.claim + " / " + o.action; }

std::string matrix_text(const proof::proof_result& result) {
  std::size_t width = 12;
  for (const std::vector<std::string>* names : {&result.invariants, &result.actions})
    for (const std::string& name : *names)
      width = std::max(width, name.size() + 2);
  std::string text = fmt::format("\n  {:<{}}", "", width);
  for (const std::string& action : result.actions)
    text += fmt::format("{:<{}}", action, width);
  for (const obligation& o : result.obligations) {
    if (o.action == result.actions[0])
      text = std::string(text, 0, text.find_last_not_of(' ') + 1) + fmt::format("\n  {:<{}}", o.claim, width);
    text += fmt::format("{:<{}}",
                        o.state == status::proved ? "proved"
                        : o.state == status::open ? "OPEN"
                                                  : "REFUTED",
                        width);
  }
  return result.obligations.empty() ? "" : std::string(text, 0, text.find_last_not_of(' ') + 1) + "\n";
}

std::string evaluation_text(const proof::evaluation& seen) {
  std::string text = fmt::format("\nOn the reachable states ({}{}):\n",
                                 counted(static_cast<std::int64_t>(seen.zones), "zone"),
                                 seen.stopped.empty() ? "" : ", until " + seen.stopped);
  for (const auto& [label, value] :
       {std::pair<const char*, std::optional<bool>>{"true", true}, {"false", false}, {"unknown", {}}}) {
    std::vector<std::string> names;
    for (const auto& entry : seen.holds)
      if (entry.second == value)
        names.push_back(entry.first);
    text += names.empty() ? "" : fmt::format("  {}: {}\n", label, join(names, ", "));
  }
  return text + (seen.break_first.empty()
                     ? ""
                     : fmt::format("  first to break: {}\n", join(seen.break_first, ", ")));
}

std::string as_text(const proof_run& run, bool dependencies) {
  const proof::proof_result& result = run.result;
  std::string text = fmt::format("{}\n\nProof    {}, over {}\nAssumes  {}\n", headline(run),
                                 run.script.text.name, run.model_name, join(assumptions_of(run), ", "));
  if (!run.script.dropped.empty())
    text += fmt::format("Without  {}\n", join(run.script.dropped, ", "));
  if (!result.unmet.empty())
    text +=
        fmt::format("Unmet    {}: false for this configuration, and so not used\n", join(result.unmet, ", "));
  text += result.instance
              ? fmt::format("Met by   {}\n", parameters_text(*result.instance))
              : "Met by   no parameters that could be found, so the assumptions may be contradictory\n";
  text += matrix_text(result) + "\n";
  for (const obligation& o : result.lemmas)
    text += fmt::format("  lemma {}: {}\n", o.claim, name_of(o.state));
  for (const obligation& o : result.theorems)
    text += fmt::format("  theorem {} follows from the invariants: {}\n", o.claim, name_of(o.state));
  text +=
      "\nTrusted: Z3, the translation of the model, and these axioms, checked against their definitions:\n";
  for (const obligation& o : result.trusted)
    text +=
        fmt::format("  {} ({}): {} {}\n", o.claim,
                    o.claim == "slots" ? "TX, PREV, owner, M" : "by a parameter", name_of(o.state), o.action);
  if (!result.redundant.empty())
    text += fmt::format("\nRedundant: the theorem follows without all of {}. --minimise looks for more.\n",
                        enumerate(result.redundant, 100));

  std::string used;
  std::map<std::string, std::vector<std::string>> open;
  for (const std::vector<obligation>* list : {&result.lemmas, &result.obligations, &result.theorems})
    for (const obligation& o : *list)
      if (o.state == status::proved)
        used += fmt::format("  {}: {}\n", title_of(o), o.used.empty() ? "nothing" : join(o.used, ", "));
      else if (!o.counter)
        open[o.why_open].push_back(title_of(o));
      else
        text += "\n" + refutation_text(o);
  for (const auto& [why, titles] : open)
    text += fmt::format("\nOpen: {}. The cause: {}.\n", enumerate(titles), why);
  return text + (dependencies ? "\nWhat each obligation depended on:\n" + used : "") +
         (run.on_reachable_states ? evaluation_text(*run.on_reachable_states) : "");
}

json known(std::optional<bool> value) { return value ? json(*value) : json(); }

json parameters_json(const model::constants& values) {
  json out;
  for (const auto& [name, value] : values)
    out[name] = name == "tsn" || name == "link" ? json(value) : json(value[0]);
  return out;
}

json list_of(const std::vector<obligation>& obligations, const char* key) {
  json all = json::array();
  for (const obligation& o : obligations) {
    json entry{{key, o.claim}, {"action", o.action}, {"status", name_of(o.state)}, {"depends_on", o.used}};
    if (o.state == status::open)
      entry["reason"] = o.why_open;
    if (const auto& c = o.counter)
      entry["counterexample"] = {{"parameters", parameters_json(c->parameters)},
                                 {"step", c->step},
                                 {"before", std::map(c->before.begin(), c->before.end())},
                                 {"after", std::map(c->after.begin(), c->after.end())},
                                 {"reachable", known(c->reachable)},
                                 {"claim_false", known(c->claim_false)}};
    all.push_back(entry);
  }
  return all;
}

json as_json(const proof_run& run) {
  const proof::proof_result& result = run.result;
  json out{{"status", name_of(result.overall())},
           {"assumptions", assumptions_of(run)},
           {"without", run.script.dropped},
           {"unmet", result.unmet},
           {"instance", result.instance ? parameters_json(*result.instance) : json()},
           {"obligations", list_of(result.obligations, "invariant")},
           {"lemmas", list_of(result.lemmas, "lemma")},
           {"theorems", list_of(result.theorems, "theorem")},
           {"redundant", result.redundant}};
  for (const obligation& o : result.trusted)
    out["trusted"].push_back({{"axioms", o.claim}, {"status", name_of(o.state)}, {"extent", o.action}});
  if (const auto& seen = run.on_reachable_states) {
    for (const auto& entry : seen->holds)
      out["reachable"]["holds"][entry.first] = known(entry.second);
    out["reachable"]["break_first"] = seen->break_first;
  }
  return out;
}

} // namespace

std::vector<std::string> assumptions_of(const proof_run& run) {
  std::vector<std::string> names;
  for (const proof::fact& f : run.script.facts)
    if (f.kind == proof::role::assumption && std::ranges::count(run.result.unmet, f.name) == 0)
      names.push_back(f.name);
  return names;
}

std::string parameters_text(const model::constants& values) {
  std::string text;
  for (const char* name : {"N", "C", "n", "k0", "g", "t", "min", "max"})
    text += fmt::format("{}={}, ", name, values.at(name)[0]);
  const std::int64_t nodes = values.at("N")[0];
  std::vector<std::string> links;
  bool clique = true;
  for (std::int64_t k = 0; const std::int64_t linked : values.at("link")) {
    clique &= (linked != 0) == (k / nodes != k % nodes);
    if (linked != 0)
      links.push_back(fmt::format("{}>{}", k / nodes, k % nodes));
    ++k;
  }
  return text + fmt::format("tsn={}, {}", fmt::join(values.at("tsn"), ","),
                            clique          ? "a clique"
                            : links.empty() ? "no links"
                                            : "links " + enumerate(links, 40));
}

std::string headline(const proof_run& run) {
  const proof::proof_result& result = run.result;
  const auto proved = std::ranges::count(result.obligations, status::proved, &obligation::state);
  const std::string count =
      fmt::format("{} of {} hold {}", proved, counted(std::ssize(result.obligations), "obligation"),
                  run.configured ? "for this configuration" : "for all parameters and node counts");
  if (result.overall() != status::proved)
    return fmt::format("{}: {}, and the proof does not go through.", name_of(result.overall()), count);
  return fmt::format("proved: {}, and {}.", count,
                     result.theorems.empty() ? "no theorem is stated" : "the theorem follows");
}

std::string refutation_text(const obligation& o) {
  if (!o.counter)
    return fmt::format("{} is open: {}.\n", title_of(o), o.why_open);
  const proof::refutation& c = *o.counter;
  std::string text = fmt::format("{} is refuted with {}.\n", title_of(o), parameters_text(c.parameters));
  if (c.before.empty())
    return text;
  text += fmt::format("  {:<18} {:<10} {}\n", "", c.step == "init" ? "initially" : "before",
                      c.before == c.after ? "" : "after " + c.step);
  for (std::size_t k = 0; k < c.before.size(); ++k)
    text += fmt::format("  {:<18} {:<10} {}\n", c.before[k].first, c.before[k].second,
                        c.before == c.after ? "" : c.after[k].second);
  if (c.reachable == true)
    return text + fmt::format("  This state is reachable, so {} is false.\n", o.claim);
  text += c.reachable ? "  This state is not reachable" : "  Whether this state is reachable is unknown";
  if (!c.claim_false)
    return text + ".\n";
  return text +
         (*c.claim_false
              ? fmt::format(", but {} is false in another that is.\n", o.claim)
              : fmt::format(
                    ", and with these parameters {} holds in all that are: the invariants are too weak.\n",
                    o.claim));
}

std::string render(const proof_run& run, bool dependencies, style as) {
  return as == style::data ? dumped(as_json(run)) : as_text(run, dependencies);
}

} // namespace tdmacheck::report
