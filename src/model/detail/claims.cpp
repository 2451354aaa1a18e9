#include "model/detail/translator.hpp"

#include "language/written_doubles.hpp"

#include <set>

namespace tdmacheck::model::detail {
namespace {

/// The machine refuses any other change, but it never sees these.
void refuse_writing_doubles(const typed::expression& e) {
  if (language::writes_doubles(e))
    e.where.refuse("a query or claim may not change a double");
}

void check_observer(const typed::symbol& named, observer::form kind) {
  const bool never = kind == observer::form::never;
  const char* what = never ? "a never claim" : "a trace assertion";
  if (named.maker->called != nullptr || !named.maker->parameters.empty())
    named.where.refuse("{} must be a template without parameters", what);
  for (const typed::location& l : named.maker->body->locations)
    if (l.invariant || l.urgent || l.committed)
      l.where.refuse("{} only watches, so a location cannot be urgent or committed or have an invariant",
                     what);
  for (const typed::edge& e : named.maker->body->edges)
    if (e.update || e.sync.has_value() == never || (e.guard && !never))
      e.where.refuse("an edge of {} has only {}", what, never ? "a guard" : "a synchronisation");
  for (const typed::edge& e : named.maker->body->edges)
    if (e.guard)
      refuse_writing_doubles(*e.guard);
}

/// Sends every event that the observer watches, and has no edge for, to a new last location.
void complete_trace_observer(process& watcher, const program& code, const position& where) {
  std::set<term_id> watched;
  std::set<std::pair<location_id, term_id>> expected;
  for (const edge& e : watcher.edges) {
    if (!code.constant(e.channel))
      where.refuse("a trace assertion must name its channels with constant indices");
    watched.insert(e.channel);
    if (!expected.emplace(e.source, e.channel).second)
      where.refuse("a trace assertion must be deterministic, but '{}' has two edges on one channel",
                   watcher.locations[e.source].name);
  }
  const auto mismatch = static_cast<location_id>(watcher.locations.size());
  if (watched.size() * mismatch > max_cells)
    where.refuse("the trace assertion has more than the limit of {} pairs of location and channel",
                 max_cells);
  watcher.locations.emplace_back().name = "(unexpected)";
  for (location_id l = 0; l < mismatch; ++l)
    for (const term_id channel : watched)
      if (!expected.contains({l, channel}))
        watcher.edges.push_back({l, mismatch, {}, edge::action::receive, channel});
}

} // namespace

formula translator::query_predicate(const typed::expression& e) {
  in_query_ = true;
  refuse_writing_doubles(e);
  formula holds = condition(e);
  net_.initial_memory.resize(net_.code.cells.size());
  return holds;
}

term_id translator::query_integer(const typed::expression& e) {
  in_query_ = true;
  refuse_writing_doubles(e);
  const term_id result = value(e);
  net_.initial_memory.resize(net_.code.cells.size());
  return result;
}

step_predicate translator::query_on_step(const typed::expression& e, const typed::symbol& actor,
                                         std::int64_t node) {
  globals_.bindings[&actor].value = build_.number(node);
  later_values_.clear();
  formula holds = query_predicate(e);
  return {.holds = std::move(holds), .later = std::move(later_values_)};
}

formula translator::located(bool all, const location_test& wanted) {
  std::vector<term_id> processes;
  for (process_id p = 0; p < net_.processes.size(); ++p) {
    const process& automaton = net_.processes[p];
    const term_id at = build_.load(build_.number(automaton.at), {});
    std::vector<term_id> places;
    for (location_id l = 0; l < automaton.locations.size(); ++l)
      if (wanted(p, automaton.locations[l]))
        places.push_back(build_.binary(syntax::op::equal, at, build_.number(l)));
    processes.push_back(build_.chain(opcode::either, places));
  }
  return {.test = build_.chain(all ? opcode::both : opcode::either, processes)};
}

void translator::add_observer(const typed::symbol& named, observer::form kind) {
  check_observer(named, kind);
  in_query_ = true;
  instantiate(named, named.name, {}, 0);
  process& added = net_.processes.back();
  const position& where = named.where;
  if (std::ranges::any_of(added.edges, [](const edge& e) { return e.guard.kind != formula::form::test; }))
    where.refuse("clocks and 'deadlock' in a never claim are not supported");
  if (kind == observer::form::trace) {
    complete_trace_observer(added, net_.code, where);
    ++net_.code.cells[added.at].range.high;
  }
  net_.watcher = {kind, static_cast<process_id>(net_.processes.size() - 1)};
  net_.initial_memory = build_.evaluator().memory;
}

formula translator::add_timer(std::int64_t period) {
  net_.clock_names.emplace_back("(timer)");
  const term_id timer = build_.number(static_cast<std::int64_t>(net_.clocks()));
  return {.kind = formula::form::atom, .atom = {program::zero, timer, build_.number(-period)}};
}

} // namespace tdmacheck::model::detail
