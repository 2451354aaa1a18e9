#include "protocols/tsch/sampling/simulate.hpp"

#include "protocols/tsch/offsets/survey.hpp"
#include "support/parallel.hpp"
#include "support/seeds.hpp"

#include <boost/random/uniform_int_distribution.hpp>

#include <cassert>
#include <queue>

namespace tdmacheck::tsch {
namespace {

/// Runs start in step. After so many periods that has no effect left, even on the deepest node.
std::int64_t settling_periods(const layout& net) { return std::ranges::max(net.depth); }

/// Short, since each run has only one set of crystals, but long beside the settling.
std::int64_t periods_of_a_run(const layout& net) {
  constexpr std::int64_t least = 20;
  return std::max(least, settling_periods(net));
}

class typical_run {
public:
  typical_run(const configuration& config, generator random, const budget& limits)
      : config_(config), random_(random), limits_(limits), clocks_(config.clocks.size()) {
    for (node_id node = 0; node < clocks_.size(); ++node) {
      const timekeeping allowed = config.clocks[node];
      clocks_[node].drift = between(-allowed.drift, allowed.drift);
      if (node != config.net->root)
        agenda_.emplace(between(0, allowed.period - 1), node);
    }
  }

  void run(std::int64_t periods, simulation& seen) {
    const slots period = longest_period(config_);
    const std::int64_t settling = settling_periods(*config_.net);
    seen.widest_by_depth.resize(static_cast<std::size_t>(settling) + 1);
    ++seen.runs;
    for (std::int64_t count = 0; count < settling + periods; ++count) {
      limits_.check_time();
      const slots now = count * period + between(0, period - 1);
      correct_until(now);
      if (count >= settling)
        sample(now, seen);
    }
  }

private:
  struct clock {
    duration drift = 0;
    /// The slot of its last correction, its offset when that began, and the correction.
    slots corrected_in = -1;
    wide uncorrected = 0;
    wide correction = 0;
  };

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return boost::random::uniform_int_distribution<std::int64_t>(least, most)(random_);
  }

  /// As the slot begins, which is not before the node's last correction.
  [[nodiscard]] wide offset_of(node_id node, slots now) const {
    const clock& own = clocks_[node];
    if (now == own.corrected_in)
      return own.uncorrected;
    return own.uncorrected + own.correction + wide{own.drift} * (now - std::max<slots>(own.corrected_in, 0));
  }

  void correct_until(slots end) {
    while (agenda_.top().first < end) {
      const auto [now, node] = agenda_.top();
      agenda_.pop();
      agenda_.emplace(now + config_.clocks[node].period, node);
      const std::vector<node_id>& sources = config_.net->sources[node];
      const node_id source = sources[static_cast<std::size_t>(between(0, std::ssize(sources) - 1))];
      const wide before = offset_of(node, now);
      wide correction = offset_of(source, now) + between(-config_.sync_error, config_.sync_error) - before;
      if (config_.clamp)
        correction = std::clamp<wide>(correction, -*config_.clamp, *config_.clamp);
      clocks_[node] = {
          .drift = clocks_[node].drift, .corrected_in = now, .uncorrected = before, .correction = correction};
    }
  }

  void sample(slots now, simulation& seen) const {
    const layout& net = *config_.net;
    for (const auto& [a, b] : net.links) {
      const wide apart = offset_of(a, now) - offset_of(b, now);
      // Anything wider is far outside every window.
      const auto size =
          static_cast<duration>(std::min<wide>(std::max(apart, -apart), wide{2} * max_duration));
      seen.offsets.add(size);
      if (size > config_.window())
        ++seen.outside;
      duration& widest = seen.widest_by_depth[static_cast<std::size_t>(depth_of({a, b}, net))];
      widest = std::max(widest, size);
    }
    ++seen.periods;
  }

  using entry = std::pair<slots, node_id>;

  const configuration& config_;
  generator random_;
  const budget& limits_;
  std::vector<clock> clocks_;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> agenda_;
};

} // namespace

slots longest_period(const configuration& config) {
  slots longest = shortest_period;
  for (node_id node = 0; node < config.clocks.size(); ++node)
    if (node != config.net->root)
      longest = std::max(longest, config.clocks[node].period);
  return longest;
}

std::int64_t most_simulated_periods(const configuration& config) {
  constexpr std::int64_t most_events = 100'000'000'000;
  const slots longest = longest_period(config);
  wide events_a_period = std::ssize(config.net->links);
  for (node_id node = 0; node < config.clocks.size(); ++node)
    if (node != config.net->root)
      events_a_period += ceil_div(longest, config.clocks[node].period);
  const auto affordable = static_cast<std::int64_t>(most_events / events_a_period);
  return std::max<std::int64_t>(0, (affordable - settling_periods(*config.net)) / 2);
}

void simulation::add(const simulation& more) {
  periods += more.periods;
  runs += more.runs;
  offsets.add(more.offsets);
  outside += more.outside;
  widest_by_depth.resize(std::max(widest_by_depth.size(), more.widest_by_depth.size()));
  for (std::size_t depth = 0; depth < more.widest_by_depth.size(); ++depth)
    widest_by_depth[depth] = std::max(widest_by_depth[depth], more.widest_by_depth[depth]);
  if (!stopped_by)
    stopped_by = more.stopped_by;
}

simulation simulate(const configuration& config, std::int64_t periods, std::uint64_t seed,
                    const budget& limits) {
  assert(0 < periods && periods <= most_simulated_periods(config));
  struct batch {
    std::uint64_t number = 0;
    std::int64_t periods = 0;
    simulation seen{};
  };
  simulation all;
  std::uint64_t batches = 0;
  std::int64_t left = periods;
  std::atomic<bool> is_stopped = false;
  const std::int64_t run_length = periods_of_a_run(*config.net);
  const auto take = [&](batch& job) {
    job.number = batches++;
    job.periods = std::min(left, run_length);
    left -= job.periods;
    return job.periods != 0 && !is_stopped;
  };
  const auto work = [&](batch& job) {
    try {
      typical_run(config, generator_for(seed, job.number), limits).run(job.periods, job.seen);
    } catch (const limit_reached& limit) {
      job.seen.stopped_by = limit.what();
      is_stopped = true;
    }
  };
  in_order<batch>(limits.threads, take, work, [&](const batch& job) { all.add(job.seen); });
  return all;
}

} // namespace tdmacheck::tsch
