#include "protocols/gmac/runs/trace.hpp"

#include <algorithm>
#include <utility>

namespace tdmacheck::gmac {

void trace_builder::tick(node_id node, ticks count, duration time, std::int64_t order) {
  if (count == 0)
    return;
  const duration start = std::exchange(last_tick_[node], time);
  const duration period = (time - start) / count;
  const ticks longer = (time - start) % count;
  if (longer != 0)
    steps_.push_back({order, {start + longer * (period + 1), node, longer, period + 1}});
  steps_.push_back({order, {time, node, count - longer, period}});
}

void trace_builder::add(trace::step event, std::int64_t order) {
  steps_.emplace_back(order, std::move(event));
}

trace trace_builder::finish() && {
  // Steps are costly to move, so their places are sorted instead.
  std::vector<std::tuple<duration, std::int64_t, std::size_t>> places;
  places.reserve(steps_.size());
  for (const auto& [order, step] : steps_)
    places.emplace_back(step.time, order, places.size());
  std::ranges::sort(places);
  result_.steps.reserve(steps_.size());
  for (const auto& [time, order, index] : places)
    result_.steps.push_back(std::move(steps_[index].second));
  return std::move(result_);
}

trace compacted(const trace& detailed) {
  struct pending_ticks {
    ticks count = 0;
    duration time = 0;
    std::int64_t order = 0;
    /// The first tick after a message keeps its time, since evening it out could move it before the message.
    bool after_message = false;
  };
  const topology& graph = detailed.config.graph();
  trace_builder builder(detailed.config);
  std::vector<pending_ticks> pending(graph.size());
  const auto flush = [&](node_id node, bool by_message) {
    const pending_ticks p = std::exchange(pending[node], {.after_message = by_message});
    builder.tick(node, p.count, p.time, p.order);
  };
  for (std::int64_t order = 0; const trace::step& s : detailed.steps) {
    ++order;
    if (!s.is_ticking()) {
      flush(s.node, true);
      if (s.is_send())
        for (const node_id listener : graph.listeners_of(s.node))
          flush(listener, true);
      builder.add(s, order);
      continue;
    }
    pending_ticks& p = pending[s.node];
    p = {p.count + s.count, s.time, order, p.after_message};
    if (p.after_message)
      flush(s.node, false);
  }
  for (node_id node = 0; node < graph.size(); ++node)
    flush(node, false);
  return std::move(builder).finish();
}

} // namespace tdmacheck::gmac
