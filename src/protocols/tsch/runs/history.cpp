#include "protocols/tsch/runs/history.hpp"

#include <cassert>
#include <numeric>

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

std::vector<std::size_t>::const_iterator history::first_series_from(node_id node, slots slot) const {
  return std::ranges::lower_bound(series_of_[node], slot, {},
                                  [&](std::size_t each) { return run_.corrections[each].slot; });
}

std::optional<history::occurrence> history::last_before(node_id node, slots slot) const {
  const auto later = first_series_from(node, slot);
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

history::pace history::pace_at(node_id node, slots slot) const {
  const auto later = std::ranges::upper_bound(stretches_[node], slot, {}, &stretch::slot);
  pace current{.each_slot = 0, .until = INT64_MAX};
  if (later != stretches_[node].begin())
    current.each_slot = std::prev(later)->each_slot;
  if (later != stretches_[node].end())
    current.until = later->slot;
  return current;
}

/// Bounds a node's offset in the slots `first`, `first + every` and so on. While it follows a chain of series
/// without a clamp up to a node that does not correct, it has that node's offset, and from each hop an error
/// and the drift since that hop's last correction, whose age has a known range.
std::optional<history::corridor> history::corridor_of(node_id node, slots first, slots every) const {
  struct hop {
    duration drift;
    duration error;
    slots least_age;
    slots most_age;
  };
  std::vector<hop> hops;
  slots until = INT64_MAX;
  slots earliest = first; // The current node is read in this slot, and in some a multiple of `every` later.
  std::optional<occurrence> last;
  for (;;) {
    if (const auto later = first_series_from(node, earliest); later != series_of_[node].end())
      until = std::min(until, run_.corrections[*later].slot);
    last = last_before(node, earliest);
    if (!last || last->index == run_.corrections[last->series].times - 1)
      break;
    const trace::correction& series = run_.corrections[last->series];
    if (series.clamped || series.every > max_period)
      return std::nullopt;
    const slots corrected = series.at(last->index).slot;
    const pace drift = pace_at(node, corrected);
    until = std::min({until, drift.until, series.at(series.times - 1).slot});
    const slots grain = std::gcd(every, series.every);
    const slots least_age = (earliest - corrected - 1) % grain + 1;
    hops.push_back({.drift = drift.each_slot,
                    .error = series.error,
                    .least_age = least_age,
                    .most_age = least_age + series.every - grain});
    if (grain != series.every)
      every = series.every;
    earliest = corrected;
    node = series.source;
  }
  const std::optional<wide> shift = last ? known_shift(*last) : 0;
  if (!shift)
    return std::nullopt;
  const pace top = pace_at(node, earliest);
  const wide line = *shift + drifted(node, earliest) + wide{top.each_slot} * (first - earliest);
  corridor result{.low = line, .high = line, .slope = top.each_slot, .until = std::min(until, top.until)};
  for (const hop& each : hops) {
    const wide relative = each.drift - top.each_slot;
    result.low += each.error + std::min(relative * each.least_age, relative * each.most_age);
    result.high += each.error + std::max(relative * each.least_age, relative * each.most_age);
  }
  return result;
}

/// How many corrections from `next` on are all cut to `step`, as far as the source's corridor shows. While
/// they are, the node's offset, which is `own` at the first, moves along a line too.
std::int64_t history::surely_cut(occurrence next, wide own, wide step) const {
  const trace::correction& series = run_.corrections[next.series];
  const slots first = series.at(next.index).slot;
  const std::optional<corridor> source = corridor_of(series.source, first, series.every);
  const pace drift = pace_at(series.node, first);
  if (!source || source->until < first)
    return 0;
  wide spare = own + step - (source->high + series.error);
  wide growth = wide{series.every} * (drift.each_slot - source->slope) + step;
  if (step > 0 || (step == 0 && spare < 0)) { // The node is below its source.
    spare = source->low + series.error - (own + step);
    growth = -growth;
  }
  if (spare < 0)
    return 0;
  wide count =
      std::min(series.times - next.index, (std::min(source->until, drift.until) - first) / series.every + 1);
  if (growth < 0)
    count = std::min(count, spare / -growth + 1);
  return static_cast<std::int64_t>(count);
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
    const duration clamp = run_.config.clamp.value();
    if (!known.empty() && (known.back().step == clamp || known.back().step == -clamp))
      if (const std::int64_t count = surely_cut(wanted, *own, known.back().step); count > 0) {
        known.back().count += count;
        return;
      }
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
