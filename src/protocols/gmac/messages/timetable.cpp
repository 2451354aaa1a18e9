#include "protocols/gmac/messages/timetable.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::gmac::lineage {

timetable::timetable(const topology& graph, std::span<const slot> tsn, slot frame,
                     std::optional<node_id> silent)
    : tsn_(tsn), frame_(frame), before_sending_(graph.size()) {
  assert(tsn.size() == graph.size());
  receptions_.reserve(2 * static_cast<std::size_t>(graph.link_count()));
  for (node_id listener = 0; listener < graph.size(); ++listener) {
    const reception_id first = size();
    for (const node_id sender : graph.senders_to(listener))
      if (sender != silent)
        receptions_.push_back({.sender = sender,
                               .listener = listener,
                               .at = tsn[sender],
                               .is_weak = graph.is_weak({sender, listener})});
    if (size() == first)
      receptions_.push_back({.sender = listener, .listener = listener, .at = tsn[listener]});
    std::ranges::sort(std::span(receptions_).subspan(first), {}, &reception::at);

    reception_id previous = size() - 1;
    before_sending_[listener] = previous;
    for (reception_id id = first; id < size(); ++id) {
      assert(receptions_[id].at < frame);
      receptions_[id].previous = previous;
      previous = id;
      if (receptions_[id].at < tsn[listener])
        before_sending_[listener] = id;
    }
  }
}

message timetable::heard_or_sent(reception_id last, slot now) const {
  const auto latest = [&](slot at) { return at <= now ? at : at - frame_; };
  const reception& heard = receptions_[last];
  if (const slot own = latest(tsn_[heard.listener]); own > latest(heard.at))
    return {heard.listener, own};
  return {heard.sender, latest(heard.at)};
}

} // namespace tdmacheck::gmac::lineage
