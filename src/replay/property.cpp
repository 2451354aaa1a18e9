#include "replay/property.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::replay {
namespace {

using model::formula;
using ending = model::persistence::ending;

model::location_test named(std::string_view prefix) {
  return [prefix](model::process_id, const model::location& l) { return l.name.starts_with(prefix); };
}

model::goal goal_of_query(const property& asked, model::instance& system) {
  using form = language::syntax::query::form;
  const language::syntax::query q = language::read_query(asked.text);
  const bool exists = q.kind == form::reachable || q.kind == form::possibly_always;
  if (q.kind == form::sup || q.kind == form::inf)
    q.operands[1].where.refuse("no single run settles sup or inf");
  const formula wanted = system.predicate(q.operands.back(), !exists);
  if (q.kind == form::always || q.kind == form::reachable)
    return {.state = wanted, .is_witness = exists};
  model::persistence rules{.stay = wanted, .fair = asked.fair};
  if (q.kind == form::leads_to)
    rules.start = system.predicate(q.operands[0]);
  return {.forever = rules, .is_witness = exists};
}

model::goal goal_of_labels(const std::string& list, model::instance& system) {
  std::vector<std::string> known;
  for (const model::process& p : system.net().processes)
    for (const model::location& l : p.locations)
      known.insert(known.end(), l.labels.begin(), l.labels.end());
  std::vector<formula> parts;
  for (const std::string& label : split(list, ", ")) {
    if (std::ranges::count(known, label) == 0)
      throw input_error("no location has the label '{}'{}", label,
                        known.empty() ? "" : "; the nearest is '" + nearest(label, known) + "'");
    parts.push_back(system.some_at([&](model::process_id, const model::location& l) {
      return std::ranges::count(l.labels, label) != 0;
    }));
  }
  if (parts.empty())
    throw input_error("--labels needs at least one label");
  return {.state = system.all_of(std::move(parts)), .is_witness = true};
}

model::goal goal_of_observer(model::observer::form kind, const language::syntax::identifier& name, bool fair,
                             model::instance& system) {
  system.observe(name, kind);
  const model::process_id id = system.net().watcher->process;
  const model::process& watcher = system.net().processes[id];
  if (kind == model::observer::form::trace)
    return {system.some_at(
        [&](model::process_id, const model::location& l) { return &l == &watcher.locations.back(); })};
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
  return {done};
}

model::goal goal_of_claim(const property& asked, model::instance& system) {
  const std::string& text = asked.text.text;
  const std::size_t colon = std::min(text.find_first_of(":="), text.size());
  const std::string kind = lower_case(trim(text.substr(0, colon)));
  const auto is = [&](std::string_view spellings) {
    return std::ranges::count(split(spellings, " "), kind) != 0;
  };
  if (is("never trace")) {
    const std::string name = colon < text.size() ? std::string(trim(text.substr(colon + 1)))
                             : kind == "never"   ? "Never"
                                                 : "Trace";
    return goal_of_observer(kind == "never" ? model::observer::form::never : model::observer::form::trace,
                            {name, {std::make_shared<const language::source>(asked.text)}}, asked.fair,
                            system);
  }
  if (colon == text.size() && is("assert asserts assertion assertions"))
    return {.failed_assertion = true};
  if (colon == text.size() && is("end end-states invalid-end"))
    return {system.all_of({{.kind = formula::form::deadlock}, system.negation(system.all_at(named("end")))})};
  if (colon == text.size() && is("progress non-progress"))
    return {.forever = model::persistence{formula{}, system.negation(system.some_at(named("progress"))),
                                          model::program::one, ending::none, asked.fair}};
  if (colon == text.size() && is("accept acceptance")) {
    const formula accept = system.some_at(named("accept"));
    if (accept.test == model::program::zero)
      throw input_error("this claim cannot fail: no location has a name that starts with 'accept'");
    return {.forever =
                model::persistence{.accept = accept.test, .may_end = ending::deadlock, .fair = asked.fair}};
  }
  throw input_error(
      "unknown claim '{}'; choose assert, end, progress, accept, never:TEMPLATE or trace:TEMPLATE", text);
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
    return join(split(language::without_comments(text), "\n"), " ");
  } catch (const input_error&) {
    return text.text;
  }
}

model::goal goal_of(const property& asked, model::instance& system) {
  switch (asked.kind) {
  case property::form::query: return goal_of_query(asked, system);
  case property::form::claim: return goal_of_claim(asked, system);
  case property::form::labels: return goal_of_labels(asked.text.text, system);
  default: return {};
  }
}

} // namespace tdmacheck::replay
