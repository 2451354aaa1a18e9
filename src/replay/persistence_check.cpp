#include "replay/persistence_check.hpp"

#include "replay/regions.hpp"

namespace tdmacheck::replay {
namespace {

using state = simulator::state;

/// A state from each stretch of the delay, up to `longest`, over which nothing changes its truth.
std::vector<state> along(simulator& plain, const state& s, std::int64_t longest,
                         const model::formula& watched) {
  std::vector<state> passed;
  for (const std::int64_t delay : plain.moments(s, watched))
    if (std::optional<state> later = delay <= longest ? plain.after_delay(s, delay) : std::nullopt)
      passed.push_back(std::move(*later));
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

std::optional<std::string> flaw_of_loop(simulator& plain, const concrete_run& run, std::size_t loop,
                                        const model::network& net, const model::persistence& rules) {
  std::vector<model::participant> moved;
  bool accepts = false;
  for (std::size_t k = loop; k < run.delays.size(); ++k) {
    moved.insert(moved.end(), run.transitions[k].begin(), run.transitions[k].end());
    accepts |= plain.holds(run.states[k], {.test = rules.accept});
  }
  if (moved.empty() || !accepts)
    return moved.empty() ? "its loop has no transition" : "its loop has no accepting state";
  if (const regions loop_regions(net, run.scale, run.states[loop], moved, rules.stay);
      loop_regions.name_of(run.states[loop]) != loop_regions.name_of(run.states.back()))
    return "its loop does not end where it began";
  for (model::process_id p = 0; rules.fair && p < net.actors(); ++p) {
    bool served = std::ranges::count(moved, p, &model::participant::process) != 0;
    for (std::size_t k = loop; !served && k < run.delays.size(); ++k)
      served = std::ranges::any_of(along(plain, run.states[k], run.delays[k], {}),
                                   [&](const state& s) { return !plain.can_move(s, p); });
    if (!served)
      return "its loop is unfair to " + net.processes[p].name;
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> flaw_of(const concrete_run& run, std::size_t from, std::optional<std::size_t> loop,
                                   const model::network& net, const model::persistence& rules,
                                   const budget& limits) {
  simulator plain(net, run.scale);
  if (from > loop.value_or(run.delays.size()) || (loop && *loop >= run.delays.size()))
    return "its marks lie outside its steps";
  if (rules.start ? !plain.holds(run.states[from], *rules.start) : from != 0)
    return "the premise does not hold where it should";
  for (std::size_t k = from; k < run.delays.size(); ++k) {
    limits.check_time();
    const bool timed = rules.stay.kind != model::formula::form::test;
    for (const state& s :
         timed ? along(plain, run.states[k], run.delays[k], rules.stay) : std::vector{run.states[k]})
      if (!plain.holds(s, rules.stay))
        return fmt::format("the condition fails during step {}", k + 1);
  }
  return loop ? flaw_of_loop(plain, run, *loop, net, rules) : flaw_of_end(plain, run.states.back(), rules);
}

} // namespace tdmacheck::replay
