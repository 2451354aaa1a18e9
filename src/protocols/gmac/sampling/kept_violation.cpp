#include "protocols/gmac/sampling/kept_violation.hpp"

#include "protocols/gmac/messages/witness.hpp"
#include "protocols/gmac/runs/replay.hpp"

namespace tdmacheck::gmac::sampling {
namespace {

using lineage::missed_message;

/// Repeats a run of `frames` with its crystals, but fewer of its losses or frames.
class shortener {
public:
  shortener(const configuration& config, std::span<const duration> crystals, std::int64_t frames,
            const budget& limits)
      : config_(config), clocks_(crystals.begin(), crystals.end()), frames_(frames), limits_(limits) {}

  /// Older losses only shift the whole network by a few ticks, so the last few frames' mostly suffice.
  [[nodiscard]] std::vector<missed_message> needed_losses(const loss_log& log, arc violated) const {
    const std::vector<missed_message> causes = log.behind(violated);
    for (std::int64_t length = 1; length < 2 * frames_; length *= 2) {
      std::vector<missed_message> recent = causes;
      std::erase_if(recent, [&](missed_message each) { return each.sent.at < first_slot_of(length); });
      if (rerun(recent, frames_))
        return recent;
    }
    return log.all();
  }

  /// Tries ever more of the last frames. A later start shifts the clocks' ticks against each other, so it
  /// takes some luck to lose a tick at the same hops.
  [[nodiscard]] trace shortest_with(std::span<const missed_message> losses) const {
    constexpr std::int64_t tries_until_doubled = 8;
    for (std::int64_t length = 1; length < frames_; length += 1 + length / tries_until_doubled)
      if (std::optional<trace> run = rerun(losses, length))
        return std::move(*run);
    if (std::optional<trace> run = rerun(losses, frames_))
      return std::move(*run);
    throw std::logic_error("a simulated violation does not recur");
  }

private:
  [[nodiscard]] slot first_slot_of(std::int64_t last_frames) const {
    return (frames_ - last_frames) * config_.time.frame;
  }

  /// The last frames alone, started in step, if they violate.
  [[nodiscard]] std::optional<trace> rerun(std::span<const missed_message> losses,
                                           std::int64_t last_frames) const {
    constexpr std::size_t most_listed = 10'000;
    limits_.check();
    lineage::mishaps faults;
    for (missed_message missed : losses) {
      missed.sent.at -= first_slot_of(last_frames);
      if (missed.sent.at >= 0)
        faults.misses.push_back(missed);
    }
    const timing& time = config_.time;
    // A violation within a message comes to light only at the next one.
    const wide horizon = wide{last_frames + 1} * time.frame * time.k0 * time.max;
    return lineage::simulate(config_, clocks_, faults, horizon, most_listed, limits_);
  }

  const configuration& config_;
  std::vector<lineage::tick_schedule> clocks_;
  std::int64_t frames_;
  const budget& limits_;
};

/// One for each reception that is missed.
std::vector<arc> misses_in(const trace& run) {
  std::vector<arc> missed;
  for (const trace::step& s : run.steps)
    for (const node_id listener : s.lost)
      missed.push_back({.sender = s.node, .listener = listener});
  for (node_id listener = 0; listener < run.clocks.size(); ++listener)
    for (const trace::clock::miss& each : run.clocks[listener].misses)
      missed.push_back({.sender = each.sender, .listener = listener});
  return missed;
}

/// Makes the trace's configuration allow its losses: by their number or, past the limit on that, by weak
/// links.
void allow_losses(trace& run) {
  topology graph = run.config.graph();
  std::vector<arc> missed = misses_in(run);
  std::erase_if(missed, [&](arc each) { return graph.is_weak(each); });
  if (std::ssize(missed) <= max_losses) {
    run.config.faults.losses = std::ssize(missed);
    return;
  }
  missed.insert(missed.end(), graph.weak_arcs().begin(), graph.weak_arcs().end());
  graph.set_weak(std::move(missed));
  graph.built_in = false; // So that the file lists its links.
  run.config.net = std::make_shared<const layout>(std::move(graph), run.config.net->tsn);
}

} // namespace

trace keep_violation(const lossy_network& network, std::int64_t frames, generator random,
                     const budget& limits) {
  loss_log log(network.config.graph().size());
  tally seen;
  const run_end end = run_at_random(network, frames, random, seen, limits, &log);
  const shortener cut(network.config, end.crystals, seen.frames, limits);
  trace run = cut.shortest_with(cut.needed_losses(log, end.violated.value()));
  allow_losses(run);
  if (const replay_result replayed = replay(run, {}, limits); !replayed.found)
    throw std::logic_error("a simulated violation does not replay: " + replayed.rejection);
  return run;
}

} // namespace tdmacheck::gmac::sampling
