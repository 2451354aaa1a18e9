#include "explore/search.hpp"

#include "explore/expander.hpp"
#include "support/parallel.hpp"

#include <deque>

namespace tdmacheck::explore {
namespace {

void run(pass& shared, outcome& result) {
  // Threads pay only while many states wait. In a long, thin graph they would overtake each other, and expand
  // zones that were about to be subsumed.
  constexpr std::size_t wide = 256;
  const unsigned threads = shared.limits.threads;
  const bool may_share = threads > 1 && shared.asked.is_pure && !shared.keeps_history &&
                         shared.options.max_visited == UINT64_MAX;
  std::deque<expander> workers;
  const auto gather = [&] {
    for (const expander& worker : workers)
      worker.report_to(result);
  };
  try {
    workers.emplace_back(shared).add_initial_states();
    for (;;) {
      shared.store.share(false);
      workers[0].work({1, may_share ? wide : SIZE_MAX, 1});
      if (shared.waiting.size() == 0)
        break;
      shared.store.share(true);
      while (workers.size() < threads)
        workers.emplace_back(shared);
      for_each_index(threads, threads, [&](std::size_t k) { workers[k].work({wide / 2, SIZE_MAX, 64}); });
    }
  } catch (...) {
    gather();
    throw;
  }
  gather();
}

} // namespace

outcome in_some_width(const model::network& net, const abstraction& abstract, const search_options& options,
                      const std::function<void(const zone::space&, outcome&)>& attempt) {
  outcome result;
  try {
    for (std::optional bits = options.narrow ? zone::width_for(abstract.largest_constant())
                                             : zone::width::bits64;
         bits; bits = zone::wider(*bits))
      try {
        result = {};
        attempt(zone::space(net.clocks(), *bits, options.kernels), result);
        return result;
      } catch (const zone::bound_overflow&) {
        result.reason = "a clock bound does not fit in 64 bits";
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

outcome search(const model::network& net, const question& asked, const search_options& options,
               const budget& limits) {
  const edge_index index(net);
  const abstraction abstract(net, asked.observed, asked.needs);
  bool keep_history = false;
  return in_some_width(net, abstract, options, [&](const zone::space& zones, outcome& result) {
    for (;; keep_history = true, result = {}) {
      limits.check();
      pass shared{index, abstract, asked, options, limits, zones, keep_history};
      run(shared, result);
      if (result.kind == outcome::end::exhausted || keep_history || !options.want_run)
        return;
    }
  });
}

outcome reach(const model::network& net, const model::formula& goal, const search_options& options,
              const budget& limits) {
  const auto inspect = [&](stepper& steps, const zone::dbm& z) { return meet(z, goal, steps); };
  if (goal.mentions_deadlock()) {
    // The coarser zones are far fewer, and still hold every reachable valuation.
    search_options rough = options;
    rough.want_run = false;
    if (outcome done = search(net, {inspect, {goal}, precision::superset, true}, rough, limits);
        done.kind == outcome::end::exhausted || done.kind == outcome::end::unknown)
      return done;
  }
  return search(net, {inspect, {goal}, precision::simulation, true}, options, limits);
}

} // namespace tdmacheck::explore
