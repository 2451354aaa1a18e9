#include "protocols/gmac/messages/race.hpp"

#include <algorithm>
#include <unordered_map>

namespace tdmacheck::gmac::lineage {

race race_for(const forest& lineages, message sent, node_id listener, failure kind, bool meets,
              const timing& time) {
  const ticks k0 = time.k0;
  const ticks g = time.guard;
  race result{sent, {}, kind, listener};
  if (kind == failure::tail) {
    result.legs = {{listener, true, false, k0 - g, sent.at},
                   {sent.sender, false, true, k0 - g - time.tail, sent.at}};
    return result;
  }
  const auto add_leg = [&](node_id node, bool fast, message from, slot to, ticks clk) {
    if (!meets && from.at < 0)
      result.legs.push_back({node, fast, true, to * k0 + clk, -1});
    else
      result.legs.push_back({node, fast, from.sender == node, (to - from.at) * k0 + clk - g, from.at});
  };
  const bool sender_fast = kind == failure::late;
  message a = sent;
  message b = lineages.last_heard(listener, sent.at);
  add_leg(listener, !sender_fast, b, sent.at, sender_fast ? 0 : k0 - 1);
  while (meets ? a != b : std::max(a.at, b.at) >= 0) {
    const bool on_sender_side = a.at >= b.at;
    message& later = on_sender_side ? a : b;
    add_leg(later.sender, on_sender_side == sender_fast, lineages.parent(later), later.at, g);
    later = lineages.parent(later);
  }
  result.origin = meets ? std::optional(a) : std::nullopt;
  std::ranges::stable_sort(result.legs, {}, &race::leg::from);
  return result;
}

std::optional<finish> pin(const race& r, const timing& time) {
  const wide min = time.min;
  const wide max = time.max;
  std::unordered_map<node_id, wide> last_tick;
  if (r.origin)
    last_tick[r.origin->sender] = 0;
  finish times;
  wide fast_end = 0;
  wide slow_end = 0;
  for (const race::leg& l : r.legs) {
    wide& heard = l.fast ? fast_end : slow_end;
    // A fast node wants to tick just after the message, a slow one just before it.
    wide before = l.fast && !l.own ? heard - max : heard;
    wide after = !l.fast ? heard + max : l.own ? heard + min : heard;
    if (!l.own && (last_tick.contains(l.node) || !r.origin)) {
      const wide since = last_tick[l.node];
      if (heard < since) // The lineages are a slot apart already, so a link has failed on the way.
        return times;
      if (l.fast) {
        const wide count = std::max<wide>(ceil_div(heard - since, max), 1);
        after = std::max(heard, since + count * min);
        before = std::max(since + (count - 1) * min, after - max);
      } else {
        before = std::min(heard, since + (heard - since) / min * max);
        after = before + max;
      }
    }
    times.push_back({heard, before, after, after + (l.count - 1) * (l.fast ? min : max)});
    heard = last_tick[l.node] = times.back().end;
  }
  return fast_end <= slow_end ? std::optional(times) : std::nullopt;
}

} // namespace tdmacheck::gmac::lineage
