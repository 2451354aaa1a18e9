#include "study/prove/account.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

namespace tdmacheck::study {
namespace {

using document::audience;
using document::passage;
using document::table;
using proof::obligation;
using proof::proof_result;
using proof::status;

// ---- What the proof is for

/// ", with A = 2 and B = 2 fixed", or nothing.
std::string fixed_text(const proof::script& script) {
  constexpr std::size_t longest_shown = 24;
  if (script.fixed.empty())
    return "";
  std::vector<std::string> parts;
  for (const proof::symbol* constant : script.fixed) {
    parts.push_back(proof::qualified_name(*constant));
    const std::string value = constant->initial_text.text();
    if (!value.empty() && value.size() <= longest_shown && value.find('\n') == std::string::npos)
      parts.back() += " = " + value;
  }
  return fmt::format(", with {} fixed", enumerate(parts, parts.size()));
}

/// "all parameters and node counts", or less.
std::string scope_of(const proof_run& run) {
  const proof::script& script = run.script;
  if (run.values)
    return "this configuration" + fixed_text(script);
  if (script.symbolic.empty())
    return "this model" + fixed_text(script);
  if (script.fixed.empty() && script.background != nullptr)
    return "all parameters and node counts";
  return "all values of " + enumerate(names_of(script.symbolic), script.symbolic.size()) + fixed_text(script);
}

std::string conclusion_of(const proof_result& result) {
  const status overall = result.overall();
  if (overall == status::refuted)
    return "the proof does not go through";
  if (overall == status::open && result.stopped.empty())
    return "the proof is not complete";
  if (overall == status::open)
    return result.stopped + " before the rest was decided";
  std::string text = "the theorem follows";
  if (result.theorems.empty())
    text = "no theorem is stated";
  if (result.explored && !result.explored->run_time_error.empty())
    text += ", but only up to a run-time error, which the model has";
  return text;
}

void add_facts(document::result& out, const proof_run& run) {
  const proof_result& result = run.result;
  out.add_fact("Proof", fmt::format("{}, over {}", run.script.text.name, run.model_title));
  out.add_fact("For", scope_of(run), audience::reviewer);
  if (run.values)
    out.add_fact("Values", parameters_text(run.script, *run.values), audience::reviewer);
  out.add_fact("Assumes", join(run.assumptions(), ", "));
  if (!run.script.dropped.empty())
    out.add_fact("Without", join(run.script.dropped, ", "));
  if (!result.unmet.empty())
    out.add_fact("Unmet", fmt::format("{}: false for {}, and so not used", join(result.unmet, ", "),
                                      run.values ? "this configuration" : "the fixed constants"));
  if (result.instance)
    out.add_fact("Met by", parameters_text(run.script, *result.instance));
  else if (result.stopped.empty())
    out.add_fact("Met by", "no parameters that could be found, so the assumptions may be contradictory");
}

// ---- The obligations

/// What is not proved is in capitals, to stand out where there is no colour.
table::cell cell_of(status state, std::string note) {
  if (state == status::proved)
    return {"proved", document::tone::good, std::move(note)};
  if (state == status::refuted)
    return {"REFUTED", document::tone::bad, std::move(note)};
  return {"OPEN", document::tone::undecided, std::move(note)};
}

table::cell cell_of(const obligation& o) {
  if (o.state == status::proved && !o.used.empty())
    return cell_of(o.state, "uses " + join(o.used, ", "));
  return cell_of(o.state, o.why_open);
}

/// A row for each invariant and a column for each action, all of one width.
table matrix_of(const proof_result& result) {
  assert(result.obligations.size() == result.invariants.size() * result.actions.size());
  constexpr std::size_t least_width = 10;
  std::size_t width = least_width;
  for (const std::vector<std::string>* names : {&result.invariants, &result.actions})
    for (const std::string& name : *names)
      width = std::max(width, name.size());
  table matrix;
  matrix.columns.push_back({.least_width = width});
  for (const std::string& action : result.actions)
    matrix.columns.push_back({.title = action, .least_width = width});
  for (const obligation& o : result.obligations) {
    if (o.action == result.actions.front())
      matrix.rows.emplace_back().emplace_back(o.claim);
    matrix.rows.back().push_back(cell_of(o));
  }
  return matrix;
}

/// A user gets a line for each lemma and theorem, and a reviewer a shaded cell.
void add_claims(document::result& out, const proof_result& result) {
  passage lines;
  table cells;
  cells.columns.resize(2);
  const auto add = [&](const char* kind, const std::vector<obligation>& claims) {
    for (const obligation& o : claims) {
      const std::string title = fmt::format("{} {}", kind, o.claim);
      lines.add(fmt::format("{}: {}", title, name_of(o.state)), 1);
      cells.rows.push_back({title, cell_of(o)});
    }
  };
  add("lemma", result.lemmas);
  add("theorem", result.theorems);
  for (const proof::axiom_check& check : result.trusted)
    cells.rows.push_back({"axioms of " + check.name, cell_of(check.state, check.extent)});
  // Even without lines it leaves its gap.
  out.body.push_back({.content = std::move(lines), .shown_to = audience::user});
  out.add(std::move(cells), audience::reviewer);
}

std::string opinion_text(const proof_result& result, const proof::opinion& seen) {
  std::vector<std::string> confirmed;
  for (const obligation& theorem : result.theorems)
    if (seen.confirmed.contains(theorem.claim))
      confirmed.push_back(theorem.claim);
  const std::int64_t others = std::ssize(seen.confirmed) - std::ssize(confirmed);
  if (others != 0)
    confirmed.push_back(counted(others, confirmed.empty() ? "claim" : "more claim"));

  std::string text = "Second opinion: on the instance above, the explorer ";
  if (confirmed.empty())
    text += "finds no proved claim false";
  else
    text += "confirms " + enumerate(confirmed);
  if (!seen.run_time_error.empty())
    text += ", but meets a run-time error: " + seen.run_time_error;
  else if (!seen.shortfall.empty())
    text += fmt::format("; it does not settle {}, since {}", confirmed.empty() ? "them" : "the rest",
                        seen.shortfall);
  return text + ".";
}

passage trusted_base(const std::vector<proof::axiom_check>& checks) {
  passage text;
  text.add("Trusted: Z3, the translation of the model, and these axioms, checked against their definitions:");
  for (const proof::axiom_check& check : checks)
    text.add(fmt::format("{} ({}): {} {}", check.name, check.subject, name_of(check.state), check.extent), 1);
  return text;
}

// ---- What is not proved

std::string reachability_text(const std::string& claim, const proof::refutation& found) {
  if (found.reachable == true)
    return fmt::format("This state is reachable, so {} is false.", claim);
  std::string text = "Whether this state is reachable is unknown";
  if (found.reachable == false)
    text = "This state is not reachable";
  if (found.claim_false == true)
    text += fmt::format(", but {} is false in another that is", claim);
  if (found.claim_false == false)
    text += fmt::format(", and with these parameters {} holds in all that are: the invariants are too weak",
                        claim);
  return text + ".";
}

/// Each variable before the step and, if the step changes any, after it.
void add_states(document::result& out, const proof::refutation& found) {
  assert(found.before.size() == found.after.size());
  const bool changes = found.before != found.after;
  table states;
  states.columns = {{}, {.title = "before"}, {}};
  if (found.step == "init")
    states.columns[1].title = "initially";
  if (changes)
    states.columns[2].title = "after " + found.step;
  for (std::size_t k = 0; k < found.before.size(); ++k) {
    const auto& [name, before] = found.before[k];
    states.rows.push_back({name, before, changes ? found.after[k].second : ""});
  }

  // A user's columns do not widen, so that one long name does not push all values out of sight.
  passage lines;
  const auto add_line = [&](const std::string& name, const std::string& before, const std::string& after) {
    lines.add(fmt::format("{:<18} {:<10} {}", name, before, after), 1);
  };
  add_line("", states.columns[1].title, states.columns[2].title);
  for (const std::vector<table::cell>& row : states.rows)
    add_line(row[0].text, row[1].text, row[2].text);
  out.body.push_back({.content = std::move(lines), .shown_to = audience::user, .continues = true});
  out.add(std::move(states), audience::reviewer);
}

void add_refutation(document::result& out, const proof::script& script, const obligation& o,
                    const proof::refutation& found) {
  out.add_sentence(
      fmt::format("{} is refuted with {}.", o.title(), parameters_text(script, found.parameters)));
  if (found.before.empty())
    return;
  add_states(out, found);
  out.continue_with(passage().add(reachability_text(o.claim, found), 1));
}

void add_failures(document::result& out, const proof_run& run) {
  std::map<std::string, std::vector<std::string>> open_by_cause;
  for (const obligation* o : run.result.all_obligations()) {
    if (o->counter)
      add_refutation(out, run.script, *o, *o->counter);
    else if (o->state != status::proved)
      open_by_cause[o->why_open].push_back(o->title());
  }
  for (const auto& [cause, titles] : open_by_cause)
    out.add_sentence(fmt::format("Open: {}. The cause: {}.", enumerate(titles), cause));
}

// ---- What is asked for by a flag

passage dependencies_of(const proof_result& result) {
  passage text;
  text.add("What each obligation depended on:");
  for (const obligation* o : result.all_obligations())
    if (o->state == status::proved)
      text.add(fmt::format("{}: {}", o->title(), o->used.empty() ? "nothing" : join(o->used, ", ")), 1);
  return text;
}

passage evaluation_of(const proof::evaluation& seen) {
  std::string extent = counted(static_cast<std::int64_t>(seen.zones), "zone");
  if (!seen.stopped.empty())
    extent += ", until " + seen.stopped;
  std::map<std::optional<bool>, std::vector<std::string>> claims_by_truth;
  for (const auto& [claim, holds] : seen.holds)
    claims_by_truth[holds].push_back(claim);

  passage text;
  text.add(fmt::format("On the reachable states ({}):", extent));
  const auto add = [&](const char* label, const std::vector<std::string>& claims) {
    if (!claims.empty())
      text.add(fmt::format("{}: {}", label, join(claims, ", ")), 1);
  };
  add("true", claims_by_truth[true]);
  add("false", claims_by_truth[false]);
  add("unknown", claims_by_truth[std::nullopt]);
  add("first to break", seen.break_first);
  return text;
}

} // namespace

std::string headline(const proof_run& run) {
  const proof_result& result = run.result;
  return fmt::format("{}: {} of {} hold for {}, and {}.", name_of(result.overall()),
                     std::ranges::count(result.obligations, status::proved, &obligation::state),
                     counted(std::ssize(result.obligations), "obligation"), scope_of(run),
                     conclusion_of(result));
}

void add_account(document::result& out, const proof_run& run, bool with_dependencies) {
  constexpr std::size_t most_redundant_listed = 100;
  const proof_result& result = run.result;
  out.headline = headline(run);
  add_facts(out, run);
  out.add_heading("The obligations");
  if (!result.obligations.empty())
    out.add(matrix_of(result));
  add_claims(out, result);

  out.add_heading("In detail");
  if (result.explored)
    out.add_sentence(opinion_text(result, *result.explored));
  if (!result.trusted.empty())
    out.add(trusted_base(result.trusted));
  if (!result.redundant.empty())
    out.add_sentence(
        fmt::format("Redundant: the theorem follows without all of {}. --minimise looks for more.",
                    enumerate(result.redundant, most_redundant_listed)));
  add_failures(out, run);
  out.add(dependencies_of(result), with_dependencies ? audience::everyone : audience::reviewer);
  if (run.on_reachable_states)
    out.add(evaluation_of(*run.on_reachable_states));
}

} // namespace tdmacheck::study
