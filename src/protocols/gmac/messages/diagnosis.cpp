#include "protocols/gmac/messages/diagnosis.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {

diagnosis diagnose(const configuration& config) {
  const timing& time = config.time;
  const forest lineages(config.graph(), config.net->tsn, time.frame);
  const std::vector<fork> forks = lineages.forks();
  std::vector<forest::group> groups = lineages.groups();
  std::vector<bool> drifts(groups.size());
  diagnosis result;
  result.guards = proved_guards(forks, time);
  result.tail = in_ticks(margin({}, failure::tail, time), time);
  for (const fork& f : forks) {
    result.links.push_back({f.sender, f.listener, f.meets(), in_ticks(margin(f, failure::late, time), time),
                            in_ticks(margin(f, failure::early, time), time)});
    if (!f.meets())
      drifts[lineages.group_of(f.sender)] = drifts[lineages.group_of(f.listener)] = true;
  }
  std::ranges::sort(result.links, {}, [](const link_margins& l) {
    return std::tuple(l.meets, l.least(), l.sender, l.listener);
  });
  for (std::size_t k = 0; k < groups.size(); ++k)
    if (drifts[k])
      result.drifting.push_back(std::move(groups[k]));
  if (forks.empty() || !result.drifting.empty())
    return result;

  std::vector<message>& a = result.sender_lineage = {lineages.first_message(result.links[0].sender)};
  std::vector<message>& b =
      result.listener_lineage = {lineages.last_heard(result.links[0].listener, a[0].at)};
  while (a.back() != b.back()) {
    std::vector<message>& later = a.back().at >= b.back().at ? a : b;
    later.push_back(lineages.parent(later.back()));
  }
  // Count frames from the fork's.
  const slot shift = modulo(a.back().at, time.frame) - a.back().at;
  for (std::vector<message>* side : {&a, &b}) {
    std::ranges::reverse(*side);
    for (message& m : *side)
      m.at += shift;
  }
  return result;
}

} // namespace tdmacheck::gmac::lineage
