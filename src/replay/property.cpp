#include "replay/property.hpp"

#include "language/uppaal/query.hpp"
#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

#include <cassert>

namespace tdmacheck::replay {
namespace {

using model::formula;
using ending = model::persistence::ending;

model::location_test named(std::string_view prefix) {
  return [prefix](model::process_id, const model::location& l) { return l.name.starts_with(prefix); };
}

[[noreturn]] void refuse_label(const std::string& label, const std::vector<std::string>& known) {
  if (known.empty())
    throw input_error("no location has the label '{}'", label);
  throw input_error("no location has the label '{}'; the nearest is '{}'", label, nearest(label, known));
}

/// `asker` is the flag or claim that gave the list.
formula with_labels(const std::string& list, std::string_view asker, model::instance& system) {
  std::vector<std::string> known;
  for (const model::process& p : system.net().processes)
    for (const model::location& l : p.locations)
      known.insert(known.end(), l.labels.begin(), l.labels.end());
  std::vector<formula> parts;
  for (const std::string& label : split(list, ", ")) {
    if (std::ranges::count(known, label) == 0)
      refuse_label(label, known);
    parts.push_back(system.some_at([&](model::process_id, const model::location& l) {
      return std::ranges::count(l.labels, label) != 0;
    }));
  }
  if (parts.empty())
    throw input_error("{} needs at least one label", asker);
  return system.all_of(std::move(parts));
}

model::goal goal_of_labelled_cycle(const std::string& list, bool fair, model::instance& system) {
  const formula accept = with_labels(list, "the claim cycle:LABELS", system);
  assert(accept.kind == formula::form::test);
  return {.forever = model::persistence{.accept = accept.test, .may_end = ending::none, .fair = fair}};
}

/// A trace assertion fails in the location that was added to its observer last.
model::goal goal_of_trace_assertion(const language::syntax::identifier& name, model::instance& system) {
  system.observe(name, model::observer::form::trace);
  const model::location& failed = system.net().processes[system.net().watcher->process].locations.back();
  return {.state =
              system.some_at([&](model::process_id, const model::location& l) { return &l == &failed; })};
}

/// As in SPIN, a never claim matches if it runs to its end, or passes an accepting location for ever.
model::goal goal_of_never_claim(const language::syntax::identifier& name, bool fair,
                                model::instance& system) {
  system.observe(name, model::observer::form::never);
  const model::process_id id = system.net().watcher->process;
  const model::process& watcher = system.net().processes[id];
  const auto terminal = [&](model::process_id p, const model::location& l) {
    return p == id &&
           std::ranges::count(watcher.edges, &l - watcher.locations.data(), &model::edge::source) == 0;
  };
  const formula done = system.some_at(terminal);
  const formula accept = system.some_at(
      [&](model::process_id p, const model::location& l) { return p == id && named("accept")(p, l); });
  if (accept.test != model::program::zero)
    return {.state = done,
            .forever = model::persistence{.accept = accept.test, .may_end = ending::none, .fair = fair}};
  if (done.test == model::program::zero)
    name.where.refuse(
        "this claim cannot match: it needs a location without edges, or one whose name starts with 'accept'");
  return {.state = done};
}

model::goal goal_of_invalid_end(model::instance& system) {
  const formula stuck{.kind = formula::form::deadlock};
  const formula unfinished = system.negation(system.all_at(named("end")));
  return {.state = system.all_of({stuck, unfinished})};
}

model::goal goal_of_non_progress(bool fair, model::instance& system) {
  model::persistence rules{.accept = model::program::one, .may_end = ending::none, .fair = fair};
  rules.start = formula{}; // in any state
  rules.stay = system.negation(system.some_at(named("progress")));
  return {.forever = rules};
}

model::goal goal_of_acceptance(bool fair, model::instance& system) {
  const formula accept = system.some_at(named("accept"));
  if (accept.test == model::program::zero)
    throw input_error("this claim cannot fail: no location has a name that starts with 'accept'");
  return {.forever = model::persistence{.accept = accept.test, .may_end = ending::deadlock, .fair = fair}};
}

/// A claim is KIND, cycle:LABELS or, for those with an observer, KIND:TEMPLATE.
model::goal goal_of_claim(const property& asked, model::instance& system) {
  const std::string& text = asked.text.text;
  const std::size_t colon = text.find_first_of(":=");
  const bool names_template = colon != std::string::npos;
  const std::string kind = lower_case(trim(text.substr(0, colon)));
  const auto observer = [&](std::string usual_name) {
    language::syntax::identifier name{.name = std::move(usual_name)};
    name.where.file = std::make_shared<const language::source>(asked.text);
    if (names_template)
      name.name = trim(std::string_view(text).substr(colon + 1));
    return name;
  };
  const auto is_just = [&](std::initializer_list<std::string_view> spellings) {
    return !names_template && std::ranges::count(spellings, kind) != 0;
  };
  if (kind == "never")
    return goal_of_never_claim(observer("Never"), asked.fair, system);
  if (kind == "trace")
    return goal_of_trace_assertion(observer("Trace"), system);
  if (kind == "cycle" && names_template)
    return goal_of_labelled_cycle(text.substr(colon + 1), asked.fair, system);
  if (is_just({"assert", "asserts", "assertion", "assertions"}))
    return {.failed_assertion = true};
  if (is_just({"end", "end-states", "invalid-end"}))
    return goal_of_invalid_end(system);
  if (is_just({"progress", "non-progress"}))
    return goal_of_non_progress(asked.fair, system);
  if (is_just({"accept", "acceptance"}))
    return goal_of_acceptance(asked.fair, system);
  throw input_error("unknown claim '{}'; choose assert, end, progress, accept, cycle:LABELS, never:TEMPLATE "
                    "or trace:TEMPLATE",
                    text);
}

} // namespace

std::string property::title() const {
  switch (kind) {
  case form::claim: return "claim " + text.text;
  case form::labels: return "labels " + text.text;
  case form::none: return "no run-time error";
  case form::time_lock: return "the progress of time";
  default: break;
  }
  try {
    return language::on_one_line(text);
  } catch (const input_error&) {
    return text.text;
  }
}

// A run bears out an existential query, and refutes a universal one by showing the opposite of its condition.
model::goal goal_of(const language::syntax::query& query, bool fair, model::instance& system) {
  using form = language::syntax::query::form;
  if (query.kind == form::sup || query.kind == form::inf)
    query.operands[1].where.refuse("no single run settles sup or inf");
  const bool exists = query.kind == form::reachable || query.kind == form::possibly_always;
  const formula wanted = system.predicate(query.operands.back(), !exists);
  if (query.kind == form::always || query.kind == form::reachable)
    return {.state = wanted, .is_witness = exists};
  model::persistence rules{.stay = wanted, .fair = fair};
  if (query.kind == form::leads_to)
    rules.start = system.predicate(query.operands.front());
  return {.forever = rules, .is_witness = exists};
}

model::goal goal_of(const property& asked, model::instance& system) {
  switch (asked.kind) {
  case property::form::query: return goal_of(language::read_query(asked.text), asked.fair, system);
  case property::form::claim: return goal_of_claim(asked, system);
  case property::form::labels:
    return {.state = with_labels(asked.text.text, "--labels", system), .is_witness = true};
  default: return {};
  }
}

} // namespace tdmacheck::replay
