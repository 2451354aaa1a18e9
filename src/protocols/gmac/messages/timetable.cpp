#include "protocols/gmac/messages/timetable.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac::lineage {

reception_table::reception_table(const topology& graph, std::span<const slot> slots)
    : tsn(slots), before_sending(graph.size()) {
  assert(tsn.size() == graph.size());
  receptions.reserve(2 * static_cast<std::size_t>(graph.link_count()));
  const auto size = [&] { return static_cast<reception_id>(receptions.size()); };
  for (node_id listener = 0; listener < graph.size(); ++listener) {
    const reception_id first = size();
    for (const node_id sender : graph.senders_to(listener))
      receptions.push_back({.sender = sender,
                            .listener = listener,
                            .at = tsn[sender],
                            .is_weak = graph.is_weak({sender, listener})});
    if (size() == first)
      receptions.push_back({.sender = listener, .listener = listener, .at = tsn[listener]});
    const std::span own = std::span(receptions).subspan(first);
    if (!std::ranges::is_sorted(own, {}, &reception::at))
      std::ranges::sort(own, {}, &reception::at);

    reception_id previous = size() - 1;
    before_sending[listener] = previous;
    for (reception_id id = first; id < size(); ++id) {
      receptions[id].previous = previous;
      previous = id;
      if (receptions[id].at < tsn[listener])
        before_sending[listener] = id;
    }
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
