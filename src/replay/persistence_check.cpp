#include "replay/persistence_check.hpp"

#include "replay/regions.hpp"

#include <cassert>

namespace tdmacheck::replay {
namespace {

using state = simulator::state;

/// A state from each stretch of the delay, up to `longest`, over which nothing changes its truth.
std::vector<state> along(simulator& plain, const state& s, std::int64_t longest,
                         const model::formula& watched) {
  std::vector<state> passed;
  for (const std::int64_t delay : plain.moments(s, watched)) {
    if (delay > longest)
      continue;
    if (std::optional<state> later = plain.after_delay(s, delay))
      passed.push_back(std::move(*later));
  }
  return passed;
}

std::optional<std::string> flaw_of_end(simulator& plain, const state& last, const model::persistence& rules) {
  using ending = model::persistence::ending;
  const bool idles = rules.may_end == ending::idling && !rules.fair && plain.can_wait_forever(last);
  if (rules.may_end == ending::none || !(idles || plain.is_deadlocked(last)))
    return "it has no loop, and may not end in its last state";
  for (const state& s : along(plain, last, INT64_MAX, rules.stay))
    if (!plain.holds(s, rules.stay) || !plain.holds(s, {.test = rules.accept}))
      return "the condition does not hold for good in its last state";
  return std::nullopt;
}

/// Weak fairness asks that a process moves in the loop, or is unable to at some moment of it.
bool is_fair_to(model::process_id p, simulator& plain, const concrete_run& run, std::size_t loop,
                const std::vector<model::participant>& moved) {
  if (std::ranges::count(moved, p, &model::participant::process) != 0)
    return true;
  for (std::size_t k = loop; k < run.delays.size(); ++k)
    for (const state& s : along(plain, run.states[k], run.delays[k], {}))
      if (!plain.can_move(s, p))
        return true;
  return false;
}

/// Whether `condition` holds throughout the delay of step `k`.
bool holds_during(simulator& plain, const concrete_run& run, std::size_t k, const model::formula& condition) {
  if (condition.kind == model::formula::form::test) // It reads no clock.
    return plain.holds(run.states[k], condition);
  return std::ranges::all_of(along(plain, run.states[k], run.delays[k], condition),
                             [&](const state& s) { return plain.holds(s, condition); });
}

/// Clock values need not repeat. States of one region allow the same transitions (Alur and Dill), so a loop
/// that returns to its region can be taken for ever.
std::optional<std::string> flaw_of_loop(simulator& plain, const concrete_run& run, std::size_t loop,
                                        const model::network& net, const model::persistence& rules) {
  std::vector<model::participant> moved;
  bool accepts = false;
  for (std::size_t k = loop; k < run.delays.size(); ++k) {
    moved.insert(moved.end(), run.transitions[k].begin(), run.transitions[k].end());
    accepts |= plain.holds(run.states[k], {.test = rules.accept});
  }
  if (moved.empty())
    return "its loop has no transition";
  if (!accepts)
    return "its loop has no accepting state";
  if (const regions loop_regions(net, run.scale, run.states[loop], moved, rules.stay);
      loop_regions.name_of(run.states[loop]) != loop_regions.name_of(run.states.back()))
    return "its loop does not end where it began";
  if (rules.fair)
    for (model::process_id p = 0; p < net.actors(); ++p)
      if (!is_fair_to(p, plain, run, loop, moved))
        return "its loop is unfair to " + net.processes[p].name;
  return std::nullopt;
}

} // namespace

std::optional<std::string> flaw_of(const concrete_run& run, std::size_t from, std::optional<std::size_t> loop,
                                   const model::network& net, const model::persistence& rules,
                                   const budget& limits) {
  assert(run.states.size() == run.delays.size() + 1 && run.transitions.size() == run.delays.size());
  simulator plain(net, run.scale);
  if (from > loop.value_or(run.delays.size()) || (loop && *loop >= run.delays.size()))
    return "its marks lie outside its steps";
  bool begins_rightly = from == 0;
  if (rules.start)
    begins_rightly = plain.holds(run.states[from], *rules.start);
  if (!begins_rightly)
    return "the premise does not hold where it should";
  for (std::size_t k = from; k < run.delays.size(); ++k) {
    limits.check_time();
    if (!holds_during(plain, run, k, rules.stay))
      return fmt::format("the condition fails during step {}", k + 1);
  }
  if (loop)
    return flaw_of_loop(plain, run, *loop, net, rules);
  return flaw_of_end(plain, run.states.back(), rules);
}

} // namespace tdmacheck::replay
