#include "protocols/gmac/messages/diagnosis.hpp"

#include <algorithm>

namespace tdmacheck::gmac::lineage {
namespace {

std::vector<forest::group> drifting_groups(const timetable& receptions, std::span<const link_margins> links) {
  const forest lineages(receptions);
  std::vector<forest::group> groups = lineages.groups();
  std::vector<bool> drifts(groups.size());
  for (const link_margins& link : links) {
    const reception& about = receptions[link.id];
    if (link.meets || lineages.fork_of(receptions.first_message(link.sender), receptions.last_before(about)))
      continue;
    drifts[lineages.group_of(link.sender)] = true;
    drifts[lineages.group_of(link.listener)] = true;
  }
  std::vector<forest::group> result;
  for (std::size_t k = 0; k < groups.size(); ++k)
    if (drifts[k])
      result.push_back(std::move(groups[k]));
  return result;
}

slip tightest_slip(const link_margins& link) {
  if (link.late == link.least())
    return slip::late;
  return link.early == link.least() ? slip::early : slip::lost_tail;
}

std::optional<walk> worst_walk(game& played, const link_margins& link, std::int64_t losses) {
  const slip kind = tightest_slip(link);
  const std::int64_t left = losses_before(kind, played.receptions()[link.id], losses).value();
  played.let_fail(link.failed);
  const wide lead = played.outlook_before(link.id, left).lead[fast_token(kind)];
  std::optional<walk> worst = walks_with_lead(played, link.id, left, fast_token(kind), lead).next();
  if (worst && kind == slip::lost_tail)
    worst->faults.misses.insert(worst->faults.misses.begin(), {worst->sent, worst->listener});
  return worst;
}

void add_lineages(diagnosis& result, walk worst, const timetable& receptions) {
  std::vector<message>& sent = result.sender_lineage = std::move(worst.heard[of_sender]);
  sent.insert(sent.begin(), worst.sent);
  if (sent.back() != worst.origin)
    sent.push_back(worst.origin.value());
  std::vector<message>& heard = result.listener_lineage = std::move(worst.heard[of_listener]);
  if (heard.empty() || heard.back() != worst.origin)
    heard.push_back(*worst.origin);
  const slot since_own = receptions.slots_back(worst.sent.at, receptions.first_message(worst.listener).at);
  if (const message own{worst.listener, worst.sent.at - since_own}; own.at > heard.front().at)
    heard.insert(heard.begin(), own);

  // Count frames from the fork's.
  const slot shift = modulo(worst.origin->at, receptions.frame()) - worst.origin->at;
  for (std::vector<message>* side : {&sent, &heard}) {
    std::ranges::reverse(*side);
    for (message& each : *side)
      each.at += shift;
  }
  std::ranges::reverse(worst.faults.misses);
  result.faults = shifted(std::move(worst.faults), shift);
}

} // namespace

double overall_margin(const link_margins& link) {
  if (!link.meets)
    return -HUGE_VAL;
  if (link.tail <= 0)
    return std::min(link.least(), link.tail);
  return link.least();
}

diagnosis diagnose(const configuration& config, survey bounds) {
  diagnosis result;
  result.guards = bounds.guards;
  result.links = std::move(bounds.links);
  const auto in_order = static_cast<std::ptrdiff_t>(std::min(result.links.size(), survey::most_tightest));
  std::ranges::partial_sort(result.links, result.links.begin() + in_order, is_tighter);
  for (const doubt& split : bounds.splits)
    if (split.failed)
      result.splitting_nodes.push_back(*split.failed);
  if (result.links.empty())
    return result;
  const budget unlimited;
  game played(config, unlimited);
  if (result.is_split())
    result.drifting = drifting_groups(played.receptions(), result.links);
  else if (auto worst = worst_walk(played, result.links.front(), config.faults.losses);
           worst && worst->origin)
    add_lineages(result, std::move(*worst), played.receptions());
  return result;
}

diagnosis diagnose(const configuration& config, const budget& limits) {
  return diagnose(config, survey_of(config, detail::margins, limits));
}

} // namespace tdmacheck::gmac::lineage
