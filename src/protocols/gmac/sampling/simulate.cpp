#include "protocols/gmac/sampling/simulate.hpp"

#include "protocols/gmac/sampling/kept_violation.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <cassert>

namespace tdmacheck::gmac::sampling {
namespace {

/// Runs start in step, and so are safer at first. News of a clock travels at least a hop a frame if nothing
/// is lost, so this is long beside the time that it takes to reach every node.
std::int64_t run_frames_of(const topology& graph) {
  constexpr std::int64_t least_frames = 1000;
  constexpr std::int64_t frames_a_node = 4;
  return std::max(least_frames, frames_a_node * graph.size());
}

/// The frames of one whole run, or of those that take its place.
struct batch {
  std::uint64_t number = 0;
  std::int64_t frames = 0;
  tally seen{};
  std::optional<std::string> stopped_by{};
};

void run_batch(const lossy_network& network, std::uint64_t seed, batch& job, const budget& limits) try {
  generator random = generator_for(seed, job.number);
  while (job.seen.frames < job.frames) {
    limits.check_time();
    run_at_random(network, job.frames - job.seen.frames, random, job.seen, limits);
  }
} catch (const limit_reached& limit) {
  job.stopped_by = limit.what();
}

} // namespace

outcome simulate(const configuration& config, std::optional<network::reception_odds> odds,
                 std::int64_t frames, std::uint64_t seed, const budget& limits) {
  assert(frames > 0);
  outcome result{
      .frames_asked = frames, .seed = seed, .run_frames = std::min(frames, run_frames_of(config.graph()))};
  const lossy_network network(config, odds, result.run_frames);
  std::uint64_t batches = 0;
  std::int64_t frames_left = frames;
  std::atomic<bool> is_stopped = false;

  const auto take = [&](batch& job) {
    job.number = batches++;
    job.frames = std::min(frames_left, result.run_frames);
    frames_left -= job.frames;
    return job.frames != 0 && !is_stopped;
  };
  const auto work = [&](batch& job) { run_batch(network, seed, job, limits); };
  const auto finish = [&](batch& job) {
    if (result.seen.violations == 0 && job.seen.violations != 0) {
      try { // Only a violation ends a batch's first run early, so that run has it.
        result.violation = keep_violation(network, job.frames, generator_for(seed, job.number), limits);
      } catch (const limit_reached& limit) {
        job.stopped_by = limit.what();
      }
    }
    result.seen.add(job.seen);
    if (job.stopped_by && !is_stopped.exchange(true))
      result.stopped_by = job.stopped_by;
    if (limits.progress)
      limits.progress(fmt::format("simulated {}, {}", counted(result.seen.frames, "frame"),
                                  counted(result.seen.violations, "violation")));
  };
  in_order<batch>(limits.threads, take, work, finish);
  return result;
}

} // namespace tdmacheck::gmac::sampling
