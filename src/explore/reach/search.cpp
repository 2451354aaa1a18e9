#include "explore/reach/search.hpp"

#include "explore/reach/expander.hpp"
#include "explore/stopwatch/real_run.hpp"
#include "model/clocks.hpp"
#include "support/parallel.hpp"

namespace tdmacheck::explore {
namespace {

using namespace std::chrono_literals;
using expanders = std::vector<std::unique_ptr<expander>>;

/// Threads pay only while enough work waits. In a long, thin graph they would spend their time on the queue's
/// lock, and on zones that were about to be subsumed. This tells from the time that a state takes how many
/// must wait.
class sharing_threshold {
public:
  /// How many states are expanded for one measurement.
  static constexpr int sample_size = 32;

  void measure(budget::clock::duration sample_time) {
    // The estimate rises slowly, so that one stall does not pass for heavy states.
    per_state_ = std::min(sample_time / sample_size, per_state_ + per_state_ / 2 + 1us);
  }

  [[nodiscard]] std::size_t states(budget::clock::duration elapsed) const {
    constexpr std::int64_t if_light = 256;
    constexpr std::int64_t if_heavy = 2;
    constexpr auto trusted_after = 500ms;
    constexpr auto worthwhile_work = 1ms;
    if (elapsed < trusted_after)
      return if_light;
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(worthwhile_work / (per_state_ + 1ns), if_heavy, if_light));
  }

private:
  budget::clock::duration per_state_{};
};

/// Goes back and forth between one thread, which measures, and all of them.
void work_in_parallel(pass& shared, expanders& workers) {
  constexpr auto worth_starting_threads = 5ms;
  constexpr std::size_t batch_size = 64;
  const auto start = budget::clock::now();
  sharing_threshold threshold;
  while (true) {
    const auto before = budget::clock::now();
    shared.store.share(false);
    workers[0]->work(1, 1, sharing_threshold::sample_size);
    const std::size_t waiting = shared.waiting.size();
    if (waiting == 0)
      return;
    const auto now = budget::clock::now();
    threshold.measure(now - before);
    const std::size_t enough = threshold.states(now - start);
    if (waiting < enough || now - start < worth_starting_threads)
      continue;

    shared.store.share(true);
    for_each_index(shared.limits.threads, shared.limits.threads, [&](std::size_t k) {
      // Made on its own thread, so that its buffers share no cache line with another's.
      if (!workers[k])
        workers[k] = std::make_unique<expander>(shared);
      workers[k]->work(enough / 2, batch_size);
    });
  }
}

/// Leaves the counts in `result` even if a limit ends the pass.
void run(pass& shared, outcome& result) {
  const bool may_share = shared.limits.threads > 1 && shared.asked.is_pure && shared.past == nullptr &&
                         shared.options.max_visited == UINT64_MAX;
  expanders workers;
  const auto gather = [&] {
    for (const auto& worker : workers)
      if (worker)
        worker->report_to(result);
  };
  try {
    workers.push_back(std::make_unique<expander>(shared));
    workers[0]->add_initial_states();
    if (may_share) {
      workers.resize(shared.limits.threads);
      work_in_parallel(shared, workers);
    } else if (shared.asked.by_levels) {
      workers[0]->work_by_levels();
    } else {
      workers[0]->work(1, 1);
    }
  } catch (...) {
    gather();
    throw;
  }
  gather();
}

zone::width first_width(const abstraction& abstract, const search_options& options) {
  if (options.narrow)
    return zone::width_for(abstract.largest_constant());
  return zone::width::bits64;
}

} // namespace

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

// Most searches find nothing, and a history costs memory and rules out threads. So the first pass keeps
// none, and a second one is made only if there is a run to give.
outcome search(const model::network& net, const question& asked, const search_options& options,
               const budget& limits) {
  if (std::ranges::any_of(asked.observed, &model::formula::mentions_deadlock))
    model::refuse_stopwatches(net, "a question about deadlock");
  if (net.watcher && net.watcher->kind == model::observer::form::never)
    model::refuse_stopwatches(net, "a never claim");
  const edge_index index(net);
  const abstraction abstract(net, asked.observed, asked.needs);
  const auto make_pass = [&](const zone::space& zones, history* past, outcome& result) {
    limits.check();
    pass shared{.index = index,
                .abstract = abstract,
                .asked = asked,
                .options = options,
                .limits = limits,
                .space = zones,
                .past = past};
    run(shared, result);
  };
  // Outlives an attempt, so that an overflow in the second pass does not repeat the first.
  bool needs_history = asked.by_levels;
  return in_some_width(net, abstract, options, [&](const zone::space& zones, outcome& result) {
    if (!needs_history) {
      make_pass(zones, nullptr, result);
      needs_history = (options.want_run || index.has_stopwatches) && result.kind != outcome::end::exhausted;
    }
    if (needs_history && index.has_stopwatches) {
      find_real_run(index, abstract, asked, zones, limits, result);
    } else if (needs_history) {
      result = {};
      history past(zones, limits);
      make_pass(zones, &past, result);
    }
  });
}

outcome reach(const model::network& net, const model::formula& goal, const search_options& options,
              const budget& limits) {
  const auto inspect = [&](stepper& steps, const zone::dbm& z) { return meet(z, goal, steps); };
  question asked{.inspect = inspect, .observed = {goal}, .needs = precision::superset, .is_pure = true};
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
