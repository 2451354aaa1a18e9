#include "protocols/gmac/messages/timetable.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac::lineage {

reception_table::reception_table(const topology& graph, std::span<const slot> slots)
    : tsn(slots), before_sending(graph.size()) {
  assert(tsn.size() == graph.size());
  receptions.reserve(2 * static_cast<std::size_t>(graph.link_count()));
  first_of.reserve(graph.size() + 1);
  for (node_id listener = 0; listener < graph.size(); ++listener) {
    for (const node_id sender : graph.senders_to(listener))
      receptions.push_back({.sender = sender,
                            .listener = listener,
                            .at = tsn[sender],
                            .is_weak = graph.is_weak({sender, listener})});
    if (graph.senders_to(listener).empty())
      receptions.push_back({.sender = listener, .listener = listener, .at = tsn[listener]});
    first_of.push_back(static_cast<reception_id>(receptions.size()));
    update(listener);
  }
}

void reception_table::update(node_id listener) {
  const reception_id first = first_of[listener];
  const reception_id end = first_of[listener + 1];
  const std::span own = std::span(receptions).subspan(first, end - first);
  for (reception& each : own)
    each.at = tsn[each.sender];
  if (!std::ranges::is_sorted(own, {}, &reception::at))
    std::ranges::sort(own, {}, &reception::at);

  reception_id previous = end - 1;
  before_sending[listener] = previous;
  for (reception_id id = first; id < end; ++id) {
    receptions[id].previous = previous;
    previous = id;
    if (receptions[id].at < tsn[listener])
      before_sending[listener] = id;
  }
}

message timetable::heard_or_sent(reception_id last, slot now) const {
  const auto latest = [&](slot at) { return at <= now ? at : at - frame_; };
  const node_id listener = receptions_[last].listener;
  const message heard = last_sent(last);
  assert(heard.at < frame_);
  if (const slot own = latest(tsn_[listener]); own > latest(heard.at))
    return {listener, own};
  return {heard.sender, latest(heard.at)};
}

} // namespace tdmacheck::gmac::lineage
