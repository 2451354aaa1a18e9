#include "protocols/tsch/runs/history.hpp"

#include <cassert>

namespace tdmacheck::tsch {

history::history(const trace& run, const budget& limits)
    : run_(run), limits_(limits), stretches_(run.config.graph().size()),
      series_of_(run.config.graph().size()), shifts_(run.corrections.size()) {
  for (const trace::drift& step : run.drifts) {
    const wide before = drifted(step.node, step.slot);
    stretches_[step.node].push_back({.slot = step.slot, .each_slot = step.each_slot, .before = before});
  }
  for (std::size_t series = 0; series < run.corrections.size(); ++series)
    series_of_[run.corrections[series].node].push_back(series);
}

wide history::drifted(node_id node, slots slot) const {
  const auto later = std::ranges::lower_bound(stretches_[node], slot, {}, &stretch::slot);
  if (later == stretches_[node].begin())
    return 0;
  const stretch& current = *std::prev(later);
  return current.before + wide{current.each_slot} * (slot - current.slot);
}

std::optional<history::occurrence> history::last_before(node_id node, slots slot) const {
  const auto later = std::ranges::lower_bound(series_of_[node], slot, {},
                                              [&](std::size_t each) { return run_.corrections[each].slot; });
  if (later == series_of_[node].begin())
    return std::nullopt;
  occurrence last{.series = *std::prev(later), .index = 0};
  const trace::correction& series = run_.corrections[last.series];
  if (series.times > 1)
    last.index = std::min(series.times - 1, (slot - 1 - series.slot) / series.every);
  return last;
}

std::optional<trace::correction> history::correction_before(node_id node, slots slot) const {
  const std::optional<occurrence> last = last_before(node, slot);
  if (!last)
    return std::nullopt;
  return run_.corrections[last->series].at(last->index);
}

std::optional<wide> history::known_shift(occurrence wanted) const {
  const std::vector<progression>& known = shifts_[wanted.series];
  const auto later = std::ranges::upper_bound(known, wanted.index, {}, &progression::first);
  if (later == known.begin())
    return std::nullopt;
  const progression& around = *std::prev(later);
  if (wanted.index - around.first >= around.count)
    return std::nullopt;
  return around.shift + around.step * (wanted.index - around.first);
}

/// Without an answer it has asked for the correction that is missing.
std::optional<wide> history::offset_or_ask(node_id node, slots slot) {
  const std::optional<occurrence> last = last_before(node, slot);
  if (!last)
    return drifted(node, slot);
  if (const std::optional<wide> shift = known_shift(*last))
    return *shift + drifted(node, slot);
  asked_.push_back(*last);
  return std::nullopt;
}

/// Corrections that are all cut to the clamp make one progression, however many they are.
void history::append_shift(occurrence taken, wide shift) {
  std::vector<progression>& known = shifts_[taken.series];
  if (!known.empty()) {
    progression& last = known.back();
    assert(last.first + last.count == taken.index);
    if (last.count == 1)
      last.step = shift - last.shift;
    if (last.shift + last.step * last.count == shift) {
      ++last.count;
      return;
    }
  }
  known.push_back({.first = taken.index, .count = 1, .shift = shift, .step = 0});
}

/// Works out the wanted correction or, in a clamped series, the next on the way to it; or asks for what that
/// needs. The node's own offset comes first, since nothing that its source depends on can displace it.
void history::work_towards(occurrence wanted) {
  const trace::correction& series = run_.corrections[wanted.series];
  std::vector<progression>& known = shifts_[wanted.series];
  std::optional<wide> own;
  if (series.clamped) {
    wanted.index = known.empty() ? 0 : known.back().first + known.back().count;
    own = offset_or_ask(series.node, series.at(wanted.index).slot);
    if (!own)
      return;
  }
  const slots slot = series.at(wanted.index).slot;
  const std::optional<wide> source = offset_or_ask(series.source, slot);
  if (!source)
    return;
  wide corrected = *source + series.error;
  if (own) {
    const duration clamp = run_.config.clamp.value();
    corrected = std::clamp(corrected, *own - clamp, *own + clamp);
  } else {
    known.clear();
  }
  append_shift(wanted, corrected - drifted(series.node, slot));
}

wide history::offset(node_id node, slots slot) {
  constexpr std::uint64_t work_between_checks = 1U << 16U;
  asked_.clear();
  if (const std::optional<wide> known = offset_or_ask(node, slot))
    return *known;
  while (!asked_.empty()) {
    if (++work_ % work_between_checks == 0)
      limits_.check();
    if (known_shift(asked_.back()))
      asked_.pop_back();
    else
      work_towards(asked_.back());
  }
  return offset_or_ask(node, slot).value();
}

} // namespace tdmacheck::tsch
