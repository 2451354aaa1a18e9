#include "explore/reach/search.hpp"

#include "explore/reach/exploration.hpp"
#include "explore/stopwatch/real_run.hpp"
#include "model/clocks.hpp"

#include <cassert>

namespace tdmacheck::explore {
namespace {

// Most searches find nothing, and a history costs memory and rules out threads. So the finder keeps none.
// Each time that it comes upon something with a run to give, a tracer that keeps one goes on until it is
// there too.
class goal_search {
public:
  goal_search(const search_plan& plan, const goal_listener& tell)
      : plan_(plan), tell_(tell), is_open_(plan.asked.goal_count(), true) {}

  /// Leaves the counts in `result` even if a limit ends it. What is told stays settled in a later attempt.
  void attempt(const zone::space& zones, outcome& result) {
    const std::vector<bool> open_at_first = is_open_;
    std::optional<exploration> finder(std::in_place, plan_, zones, open_at_first, plan_.asked.by_levels);
    std::optional<exploration> tracer;
    result.kind = outcome::end::found;
    while (awaited() != 0 && result.kind == outcome::end::found) {
      finding found = next_of(*finder, result);
      if (!needs_tracing(found)) {
        settle(std::move(found), result);
        continue;
      }
      if (!found.goal || (is_open_[*found.goal] && awaited() == 1))
        finder.reset();
      if (plan_.index.has_stopwatches) {
        settle(real_run_for(std::move(found), zones), result);
        continue;
      }
      if (!tracer)
        tracer.emplace(plan_, zones, open_at_first, true);
      while (awaited() != 0 && result.kind == outcome::end::found && (!found.goal || is_open_[*found.goal]))
        settle(traced(*tracer, result), result);
    }
  }

private:
  [[nodiscard]] std::size_t awaited() const {
    std::size_t count = 0;
    for (std::size_t goal = 0; goal < is_open_.size(); ++goal)
      if (is_open_[goal] && plan_.asked.interest_in(goal) != sought::interest::incidental)
        ++count;
    return count;
  }

  [[nodiscard]] bool wants_run_to(std::size_t goal) const {
    return is_open_[goal] && plan_.asked.interest_in(goal) == sought::interest::run;
  }

  [[nodiscard]] std::optional<std::size_t> first_that_wants_run() const {
    for (std::size_t goal = 0; goal < is_open_.size(); ++goal)
      if (wants_run_to(goal))
        return goal;
    return std::nullopt;
  }

  /// With stopwatches only a run shows that something is real.
  [[nodiscard]] bool needs_tracing(const finding& found) const {
    const bool has_run_already = plan_.asked.by_levels && !plan_.index.has_stopwatches;
    const bool is_run_needed = plan_.options.want_run || plan_.index.has_stopwatches;
    if (found.result.kind == outcome::end::exhausted || has_run_already || !is_run_needed)
      return false;
    if (found.goal)
      return wants_run_to(*found.goal);
    return first_that_wants_run().has_value();
  }

  static finding next_of(exploration& walk, outcome& result) try {
    finding found = walk.next();
    result.counts = found.result.counts;
    return found;
  } catch (...) {
    result.counts = walk.counts();
    throw;
  }

  static finding traced(exploration& tracer, outcome& result) {
    finding found = next_of(tracer, result);
    if (found.result.kind == outcome::end::exhausted)
      throw std::logic_error("the search for a run does not come to what was found");
    return found;
  }

  [[nodiscard]] finding real_run_for(finding real, const zone::space& zones) const {
    const std::size_t goal = first_that_wants_run().value();
    const auto inspect = [&](stepper& steps, const zone::dbm& z) {
      return plan_.asked.look_for(goal, steps, z);
    };
    find_real_run(plan_.index, plan_.abstract, inspect, zones, plan_.limits, real.result);
    if (real.result.kind == outcome::end::found)
      real.goal = goal;
    return real;
  }

  // The representatives on a path do not follow from each other, but they tell the discrete states of a real
  // run. A plain search that keeps to those finds it, and words a run-time error for the process that meets
  // it.
  void follow_route(finding& found) const {
    question along = plan_.asked;
    along.route = std::move(found.route);
    along.observed = plan_.observed;
    if (!along.inspect) {
      sought only{.holds = model::formula{.test = model::program::zero}};
      if (found.goal)
        only = plan_.asked.goals[*found.goal];
      along.goals = {only};
    }
    search_options plain = in_real_states(plan_.options);
    plain.want_run = plan_.options.want_run;
    outcome real = search(plan_.index.net, along, plain, plan_.limits);
    if (real.kind == outcome::end::unknown)
      throw limit_reached(real.reason);
    if (real.kind == outcome::end::exhausted)
      throw std::logic_error("a path of representatives has no real run");
    if (real.kind == outcome::end::found && along.inspect)
      found.goal = 0;
    real.counts = found.result.counts;
    found.result = std::move(real);
  }

  void settle(finding found, outcome& result) {
    if (!found.route.empty() && (!found.goal || is_open_[*found.goal]))
      follow_route(found);
    if (!found.goal) {
      result = std::move(found.result);
    } else if (is_open_[*found.goal]) {
      is_open_[*found.goal] = false;
      tell_(*found.goal, std::move(found.result));
    }
  }

  const search_plan& plan_;
  const goal_listener& tell_;
  std::vector<bool> is_open_;
};

zone::width first_width(const abstraction& abstract, const search_options& options) {
  if (options.narrow)
    return zone::width_for(abstract.largest_constant());
  return zone::width::bits64;
}

} // namespace

void add_earlier(zone_counts& counts, const zone_counts& earlier) {
  counts.discrete_states = std::max(counts.discrete_states, earlier.discrete_states);
  counts.zones_stored = std::max(counts.zones_stored, earlier.zones_stored);
  counts.zones_visited += earlier.zones_visited;
}

search_options in_real_states(search_options options) {
  options.want_run = false;
  options.leap = false;
  options.symmetry = false;
  options.forget = false;
  return options;
}

outcome in_some_width(const model::network& net, const abstraction& abstract, const search_options& options,
                      const std::function<void(const zone::space&, outcome&)>& attempt) {
  outcome result;
  try {
    for (std::optional bits = first_width(abstract, options); bits; bits = zone::wider(*bits)) {
      try {
        result = {};
        attempt(zone::space(net.clocks(), *bits, options.kernels), result);
        return result;
      } catch (const zone::bound_overflow&) {
        result.reason = "a clock bound does not fit in 64 bits";
      }
    }
  } catch (const limit_reached& limit) {
    result.reason = limit.what();
  } catch (const std::bad_alloc&) {
    result.reason = "memory ran out";
  } catch (const model::fault& failure) {
    throw input_error("{}, in the initial state", failure.what());
  }
  result.kind = outcome::end::unknown;
  return result;
}

outcome search_each(const model::network& net, const question& asked, const search_options& options,
                    const budget& limits, const goal_listener& tell) {
  if (std::ranges::any_of(asked.all_observed(), &model::formula::mentions_deadlock))
    model::refuse_stopwatches(net, "a question about deadlock");
  if (net.watcher && net.watcher->kind == model::observer::form::never)
    model::refuse_stopwatches(net, "a never claim");
  const search_plan plan(net, asked, options, limits);
  goal_search goals(plan, tell);
  return in_some_width(net, plan.abstract, options,
                       [&](const zone::space& zones, outcome& result) { goals.attempt(zones, result); });
}

outcome search(const model::network& net, const question& asked, const search_options& options,
               const budget& limits) {
  assert(asked.goal_count() == 1);
  std::optional<outcome> reached;
  outcome end = search_each(net, asked, options, limits,
                            [&](std::size_t, outcome found) { reached = std::move(found); });
  return std::move(reached).value_or(std::move(end));
}

outcome reach(const model::network& net, const model::formula& goal, const search_options& options,
              const budget& limits) {
  question asked{.needs = precision::superset};
  asked.goals.push_back({.holds = goal});
  if (goal.mentions_deadlock()) {
    // The coarser zones are far fewer, and still hold every reachable valuation.
    search_options rough = options;
    rough.want_run = false;
    outcome done = search(net, asked, rough, limits);
    if (done.kind == outcome::end::exhausted || done.kind == outcome::end::unknown)
      return done;
  }
  asked.needs = precision::simulation;
  return search(net, asked, options, limits);
}

} // namespace tdmacheck::explore
