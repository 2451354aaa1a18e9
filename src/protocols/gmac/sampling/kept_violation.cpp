#include "protocols/gmac/sampling/kept_violation.hpp"

#include "protocols/gmac/messages/witness.hpp"
#include "protocols/gmac/runs/replay.hpp"

namespace tdmacheck::gmac::sampling {
namespace {

using lineage::missed_message;

/// The frames of a run from `first` to before `end`.
struct window {
  std::int64_t first;
  std::int64_t end;
};

/// A run that starts in step and has the losses of the window, if that violates.
std::optional<trace> rerun(const configuration& config, std::span<const duration> crystals,
                           std::span<const missed_message> losses, window kept, const budget& limits) {
  constexpr std::size_t most_listed_steps = 10'000;
  const timing& time = config.time;
  lineage::mishaps faults;
  for (missed_message missed : losses) {
    missed.sent.at -= kept.first * time.frame;
    if (missed.sent.at >= 0)
      faults.misses.push_back(missed);
  }
  const std::vector<lineage::tick_schedule> clocks(crystals.begin(), crystals.end());
  // A violation within a message comes to light only at the next one.
  const wide horizon = wide{kept.end - kept.first + 1} * time.frame * time.k0 * time.max;
  return lineage::simulate(config, clocks, faults, horizon, most_listed_steps, limits);
}

/// Tries ever more of the last frames, with only the losses that the violation depends on. A short window can
/// fail where the whole run does not, since starting later shifts the clocks' ticks against each other.
trace shortest_rerun(const configuration& config, const run_end& end, const loss_log& log,
                     std::int64_t frames, const budget& limits) {
  constexpr std::int64_t tries_until_doubled = 8;
  const std::vector<missed_message> causes = log.behind(end.violated.value());
  for (std::int64_t length = 1; length <= frames; length += 1 + length / tries_until_doubled) {
    limits.check();
    const window last{.first = frames - length, .end = frames};
    if (std::optional<trace> run = rerun(config, end.crystals, causes, last, limits))
      return std::move(*run);
  }
  const window whole{.first = 0, .end = frames};
  for (const std::vector<missed_message>* losses : {&causes, &log.all()})
    if (std::optional<trace> run = rerun(config, end.crystals, *losses, whole, limits))
      return std::move(*run);
  throw std::logic_error("a simulated violation does not recur");
}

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
  trace run = shortest_rerun(network.config, end, log, seen.frames, limits);
  allow_losses(run);
  if (const replay_result replayed = replay(run, {}, limits); !replayed.found)
    throw std::logic_error("a simulated violation does not replay: " + replayed.rejection);
  return run;
}

} // namespace tdmacheck::gmac::sampling
