#include "explore/reach/pass.hpp"

#include "support/parallel.hpp"

namespace tdmacheck::explore {

using namespace std::chrono_literals;

pass::pass(const search_plan& plan, const zone::space& zones, agenda& goals, search_order states_by,
           bool keeps_history)
    : shared_{.plan = plan,
              .space = zones,
              .goals = goals,
              .states_by = std::move(states_by),
              .keeps_history = keeps_history} {
  plan.limits.check();
  if (keeps_history)
    shared_.past.emplace(zones, plan.limits);
  workers_.push_back(std::make_unique<expander>(shared_));
  workers_[0]->add_initial_states();
}

// Threads pay only while enough work waits. In a long, thin graph they would spend their time on the queue's
// lock, and on zones that were about to be subsumed.
std::size_t pass::measure_alone() {
  constexpr int sample_size = 32;
  constexpr std::int64_t if_light = 256;
  constexpr std::int64_t if_heavy = 2;
  constexpr auto worth_starting_threads = 5ms;
  constexpr auto trusted_after = 500ms;
  constexpr auto worthwhile_work = 1ms;

  const auto before = budget::clock::now();
  workers_[0]->work(1, 1, sample_size);
  const auto now = budget::clock::now();
  // The estimate rises slowly, so that one stall does not pass for heavy states.
  per_state_ = std::min((now - before) / sample_size, per_state_ + per_state_ / 2 + 1us);
  if (now - start_ < worth_starting_threads)
    return SIZE_MAX;
  if (now - start_ < trusted_after)
    return if_light;
  return static_cast<std::size_t>(
      std::clamp<std::int64_t>(worthwhile_work / (per_state_ + 1ns), if_heavy, if_light));
}

void pass::advance(std::size_t states, unsigned threads) {
  constexpr std::size_t batch_size = 64;
  if (shared_.plan.asked.by_levels)
    return workers_[0]->work_by_levels();
  if (threads == 1)
    return workers_[0]->work(1, 1, states);
  assert(!shared_.keeps_history);
  const std::size_t enough = measure_alone();
  if (shared_.waiting.size() < enough || shared_.goals.has_news())
    return;
  workers_.resize(threads);
  shared_.store.share(true);
  for_each_index(threads, threads, [&](std::size_t k) {
    // Made on its own thread, so that its buffers share no cache line with another's.
    if (!workers_[k])
      workers_[k] = std::make_unique<expander>(shared_);
    workers_[k]->work(enough / 2, batch_size, states);
  });
  shared_.store.share(false);
}

zone_counts pass::counts() const {
  zone_counts total;
  for (const auto& worker : workers_)
    if (worker)
      worker->add_counts_to(total);
  return total;
}

} // namespace tdmacheck::explore
