#include "report/proof_report.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tdmacheck::report {
namespace {

using proof::obligation;
using proof::status;

std::vector<std::string> names_of(const std::vector<const proof::symbol*>& constants) {
  std::vector<std::string> names;
  names.reserve(constants.size());
  for (const proof::symbol* constant : constants)
    names.push_back(proof::qualified_name(*constant));
  return names;
}

/// ", with A = 2 and B = 2 fixed", or nothing.
std::string fixed_text(const proof::script& script) {
  constexpr std::size_t longest_shown = 24;
  std::vector<std::string> parts = names_of(script.fixed);
  for (std::size_t k = 0; k < parts.size(); ++k)
    if (const std::string value = script.fixed[k]->initial_text.text();
        !value.empty() && value.size() <= longest_shown && value.find('\n') == std::string::npos)
      parts[k] += " = " + value;
  return parts.empty() ? "" : fmt::format(", with {} fixed", enumerate(parts, parts.size()));
}

std::string opinion_text(const proof_run& run) {
  const proof::opinion& seen = *run.result.explored;
  std::vector<std::string> theorems;
  for (const obligation& theorem : run.result.theorems)
    if (seen.confirmed.contains(theorem.claim))
      theorems.push_back(theorem.claim);
  if (const auto others = std::ssize(seen.confirmed) - std::ssize(theorems); others != 0)
    theorems.push_back(counted(others, theorems.empty() ? "claim" : "more claim"));
  std::string text = "\nSecond opinion: on the instance above, the explorer ";
  text += theorems.empty() ? "finds no proved claim false" : "confirms " + enumerate(theorems);
  if (!seen.run_time_error.empty())
    return text + ", but meets a run-time error: " + seen.run_time_error + ".\n";
  if (!seen.shortfall.empty())
    text += fmt::format("; it does not settle {}, since {}", theorems.empty() ? "them" : "the rest",
                        seen.shortfall);
  return text + ".\n";
}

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
  if (result.instance)
    text += fmt::format("Met by   {}\n", parameters_text(run.script, *result.instance));
  else if (result.stopped.empty())
    text += "Met by   no parameters that could be found, so the assumptions may be contradictory\n";
  text += matrix_text(result) + "\n";
  for (const obligation& o : result.lemmas)
    text += fmt::format("  lemma {}: {}\n", o.claim, name_of(o.state));
  for (const obligation& o : result.theorems)
    text += fmt::format("  theorem {}: {}\n", o.claim, name_of(o.state));
  if (result.explored)
    text += opinion_text(run);
  if (!result.trusted.empty())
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
        used += fmt::format("  {}: {}\n", o.title(), o.used.empty() ? "nothing" : join(o.used, ", "));
      else if (!o.counter)
        open[o.why_open].push_back(o.title());
      else
        text += "\n" + refutation_text(run, o);
  for (const auto& [why, titles] : open)
    text += fmt::format("\nOpen: {}. The cause: {}.\n", enumerate(titles), why);
  return text + (dependencies ? "\nWhat each obligation depended on:\n" + used : "") +
         (run.on_reachable_states ? evaluation_text(*run.on_reachable_states) : "");
}

json known(std::optional<bool> value) { return value ? json(*value) : json(); }

json parameters_json(const proof::script& script, const model::constants& values) {
  json out;
  for (const auto& [name, value] : values)
    out[name] = script.parameter(name)->of->is_number() ? json(value[0]) : json(value);
  return out;
}

json list_of(const proof::script& script, const std::vector<obligation>& obligations, const char* key) {
  json all = json::array();
  for (const obligation& o : obligations) {
    json entry{{key, o.claim}, {"action", o.action}, {"status", name_of(o.state)}, {"depends_on", o.used}};
    if (o.state == status::open)
      entry["reason"] = o.why_open;
    if (const auto& c = o.counter)
      entry["counterexample"] = {{"parameters", parameters_json(script, c->parameters)},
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
  std::vector<std::string> fixed =
      run.configured ? names_of(run.script.symbolic) : std::vector<std::string>();
  std::ranges::move(names_of(run.script.fixed), std::back_inserter(fixed));
  json out{{"status", name_of(result.overall())},
           {"assumptions", assumptions_of(run)},
           {"symbolic", run.configured ? std::vector<std::string>() : names_of(run.script.symbolic)},
           {"fixed", fixed},
           {"without", run.script.dropped},
           {"unmet", result.unmet},
           {"instance", result.instance ? parameters_json(run.script, *result.instance) : json()},
           {"obligations", list_of(run.script, result.obligations, "invariant")},
           {"lemmas", list_of(run.script, result.lemmas, "lemma")},
           {"theorems", list_of(run.script, result.theorems, "theorem")},
           {"redundant", result.redundant}};
  if (!result.stopped.empty())
    out["reason"] = result.stopped;
  if (const auto& seen = result.explored)
    out["second_opinion"] = {{"confirmed", seen->confirmed},
                             {"zones", seen->zones},
                             {"shortfall", seen->shortfall},
                             {"run_time_error", seen->run_time_error}};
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

std::string scope_of(const proof_run& run) {
  const proof::script& script = run.script;
  if (run.configured)
    return "this configuration" + fixed_text(script);
  if (script.fixed.empty())
    return "all parameters and node counts";
  return "all values of " + enumerate(names_of(script.symbolic), script.symbolic.size()) + fixed_text(script);
}

std::string headline(const proof_run& run) {
  const proof::proof_result& result = run.result;
  const status overall = result.overall();
  std::string ending = "the theorem follows";
  if (overall == status::refuted)
    ending = "the proof does not go through";
  else if (overall == status::open)
    ending = result.stopped.empty() ? "the proof is not complete"
                                    : result.stopped + " before the rest was decided";
  else if (result.theorems.empty())
    ending = "no theorem is stated";
  if (overall == status::proved && result.explored && !result.explored->run_time_error.empty())
    ending += ", but only up to a run-time error, which the model has";
  return fmt::format("{}: {} of {} hold for {}, and {}.", name_of(overall),
                     std::ranges::count(result.obligations, status::proved, &obligation::state),
                     counted(std::ssize(result.obligations), "obligation"), scope_of(run), ending);
}

std::string refutation_text(const proof_run& run, const obligation& o) {
  if (!o.counter)
    return fmt::format("{} is open: {}.\n", o.title(), o.why_open);
  const proof::refutation& c = *o.counter;
  std::string text =
      fmt::format("{} is refuted with {}.\n", o.title(), parameters_text(run.script, c.parameters));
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
