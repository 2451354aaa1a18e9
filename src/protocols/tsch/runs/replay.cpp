#include "protocols/tsch/runs/replay.hpp"

#include "protocols/tsch/runs/history.hpp"

namespace tdmacheck::tsch {
namespace {

/// Why something is against the rules, if it is.
using objection = std::optional<std::string>;

/// The promise counts from here, as if every node had corrected just before the start.
constexpr slots before_start = -1;

bool is_within(duration value, duration bound) { return -bound <= value && value <= bound; }

objection against_order(slots slot, slots previous) {
  if (slot < 0)
    return fmt::format("slot {} is before the start", slot);
  if (slot < previous)
    return fmt::format("a step in slot {} comes after one in slot {}", slot, previous);
  return std::nullopt;
}

objection against_miss(const trace& run) {
  const auto [slot, sender, listener] = run.miss;
  const std::vector<std::string>& names = run.config.graph().names;
  if (!std::ranges::binary_search(run.config.net->links, link(std::minmax(sender, listener))))
    return fmt::format("no link that must hold joins node {} and node {}", names[sender], names[listener]);
  return against_order(slot, 0);
}

objection against_drifts(const trace& run) {
  const configuration& config = run.config;
  std::vector<slots> latest(config.graph().size(), before_start);
  slots previous = 0;
  for (const auto [slot, node, each_slot] : run.drifts) {
    if (objection found = against_order(slot, previous))
      return found;
    const std::string& name = config.graph().names[node];
    if (latest[node] == slot)
      return fmt::format("node {} has two drifts in slot {}", name, slot);
    if (!is_within(each_slot, config.clocks[node].drift))
      return fmt::format("from slot {} node {} drifts by {} a slot, and its tolerance allows {}", slot, name,
                         each_slot, config.clocks[node].drift);
    previous = slot;
    latest[node] = slot;
  }
  return std::nullopt;
}

/// What is wrong with it whatever came before, to follow "node N".
objection against_correction(const trace::correction& step, const configuration& config) {
  if (step.node == config.net->root)
    return "corrects, but it is the root";
  if (!std::ranges::binary_search(config.net->sources[step.node], step.source))
    return fmt::format("corrects from node {}, which is not one of its time sources",
                       config.graph().names[step.source]);
  if (!is_within(step.error, config.sync_error))
    return fmt::format("corrects with an error of {}, and the most is {}", step.error, config.sync_error);
  if (step.clamped && !config.clamp)
    return "takes a clamped correction, but there is no clamp";
  if (step.times < 1 || (step.times > 1 && step.every < 1))
    return "begins a series of corrections whose \"times\" or \"every\" is below 1";
  if (step.slot + wide{step.every} * (step.times - 1) > INT64_MAX)
    return "begins a series of corrections whose last slot passes 64 bits";
  return std::nullopt;
}

/// The node corrects in the slots `last` and `next`, and in none between them. Only those before the miss are
/// part of the run.
objection against_silence(const trace& run, node_id node, slots last, slots next) {
  const slots period = run.config.clocks[node].period;
  if (std::min(next, run.miss.slot) - wide{last} <= period)
    return std::nullopt;
  return fmt::format("node {} takes no correction in the slots {} to {}, but must take one in every {}",
                     run.config.graph().names[node], last + 1, last + period, period);
}

objection against_corrections(const trace& run) {
  const configuration& config = run.config;
  std::vector<slots> latest(config.graph().size(), before_start);
  slots previous = 0;
  for (const trace::correction& step : run.corrections) {
    if (objection found = against_order(step.slot, previous))
      return found;
    const std::string& name = config.graph().names[step.node];
    if (const objection found = against_correction(step, config))
      return fmt::format("in slot {} node {} {}", step.slot, name, *found);
    if (step.slot == latest[step.node])
      return fmt::format("node {} corrects twice in slot {}", name, step.slot);
    if (step.slot < latest[step.node])
      return fmt::format("in slot {} node {} corrects within a series that lasts until slot {}", step.slot,
                         name, latest[step.node]);
    if (objection found = against_silence(run, step.node, latest[step.node], step.slot))
      return found;
    // The gaps of a series are all alike, so the first stands for the others.
    if (step.times > 1)
      if (objection found = against_silence(run, step.node, step.slot, step.at(1).slot))
        return found;
    previous = step.slot;
    latest[step.node] = step.at(step.times - 1).slot;
  }
  for (node_id node = 0; node < config.graph().size(); ++node)
    if (node != config.net->root)
      if (objection found = against_silence(run, node, latest[node], run.miss.slot))
        return found;
  return std::nullopt;
}

} // namespace

replay_result replay(const trace& run, const budget& limits) {
  for (const auto against : {against_miss, against_drifts, against_corrections})
    if (objection found = against(run))
      return {.rejection = std::move(*found)};
  const configuration& config = run.config;
  const auto [slot, sender, listener] = run.miss;
  history offsets(run, limits);
  const wide offset = offsets.offset(sender, slot) - offsets.offset(listener, slot);
  replay_result result{.offset = offset};
  if (-config.early <= offset && offset <= config.late)
    result.rejection = fmt::format(
        "in slot {} node {} hears node {}, whose offset of {} is within the window from {} to {}", slot,
        config.graph().names[listener], config.graph().names[sender], offset, -config.early, config.late);
  return result;
}

} // namespace tdmacheck::tsch
