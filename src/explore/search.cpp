#include "explore/search.hpp"

#include "explore/expander.hpp"
#include "support/parallel.hpp"

namespace tdmacheck::explore {
namespace {

void run(pass& shared, outcome& result) {
  using namespace std::chrono_literals;
  const unsigned threads = shared.limits.threads;
  const bool may_share = threads > 1 && shared.asked.is_pure && !shared.keeps_history &&
                         shared.options.max_visited == UINT64_MAX;
  std::vector<std::unique_ptr<expander>> workers(may_share ? threads : 1);
  const auto gather = [&] {
    for (const auto& worker : workers)
      if (worker)
        worker->report_to(result);
  };
  try {
    workers[0] = std::make_unique<expander>(shared);
    workers[0]->add_initial_states();
    const auto start = budget::clock::now();
    for (budget::clock::duration per_state{};;) {
      constexpr int sample = 32;
      const auto before = budget::clock::now();
      shared.store.share(false);
      workers[0]->work(1, 1, may_share ? sample : SIZE_MAX);
      const std::size_t waiting = shared.waiting.size();
      if (waiting == 0)
        break;
      // Threads pay only while enough work waits. In a long, thin graph they would spend their time on the
      // queue's lock, and on zones that were about to be subsumed.
      const auto now = budget::clock::now();
      // The estimate rises slowly, so that one stall does not pass for heavy states.
      per_state = std::min((now - before) / sample, per_state + per_state / 2 + 1us);
      const auto enough = static_cast<std::size_t>(
          std::clamp<std::int64_t>(1ms / (per_state + 1ns), now - start < 500ms ? 256 : 2, 256));
      if (waiting < enough || now - start < 5ms)
        continue;
      shared.store.share(true);

      for_each_index(threads, threads, [&](std::size_t k) {
        // Made on its own thread, so that its buffers share no cache line with another's.
        if (!workers[k])
          workers[k] = std::make_unique<expander>(shared);
        workers[k]->work(enough / 2, 64);
      });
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
