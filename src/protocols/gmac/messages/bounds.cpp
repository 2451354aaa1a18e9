#include "protocols/gmac/messages/bounds.hpp"

#include "protocols/gmac/messages/dependence.hpp"

#include <cassert>

namespace tdmacheck::gmac::lineage {
namespace {

/// With the node that fails in the game, if one does.
link_bounds bounds_of(game& played, reception_id id, std::int64_t losses) {
  link_bounds found{.id = id,
                    .about = played.receptions()[id],
                    .failed = played.play().failed,
                    .before_message = played.outlook_before(id, losses),
                    .before_loss = std::nullopt};
  if (const std::optional<std::int64_t> left = losses_before(slip::lost_tail, found.about, losses))
    found.before_loss = played.outlook_before(id, *left);
  return found;
}

} // namespace

std::optional<std::int64_t> losses_before(slip kind, const reception& about, std::int64_t losses) {
  if (kind != slip::lost_tail || about.is_weak)
    return losses;
  if (losses == 0)
    return std::nullopt;
  return losses - 1;
}

// Without a lead, the listener is `guard` ticks into the slot when the message begins. If it hears the
// message its lead is forgotten, but its next tick may come at once.
wide least_failing_lead(slip kind, const reception& about, const timing& time, ticks guard) {
  const periods listener = time.of(about.listener);
  const wide sending = wide{time.k0 - guard - time.tail} * time.of(about.sender).max;
  switch (kind) {
  case slip::late: return wide{guard} * listener.max;
  case slip::early: return wide{time.k0 - guard - 1} * listener.min;
  case slip::tail: return wide{time.k0 - guard - 1} * listener.min - sending;
  case slip::lost_tail: break;
  }
  return wide{time.k0 - guard} * listener.min - sending;
}

std::optional<wide> link_bounds::lead_for(slip kind) const {
  assert(before_message.is_bounded);
  if (kind == slip::tail)
    return 0;
  if (kind != slip::lost_tail)
    return before_message.lead[fast_token(kind)];
  if (!before_loss)
    return std::nullopt;
  return before_loss->lead[fast_token(kind)];
}

void for_each_bound(game& played, fault_limits faults, const std::function<bool(const link_bounds&)>& visit) {
  const timetable& receptions = played.receptions();
  played.let_fail(std::nullopt);
  bool all_are_bounded = true;
  for (reception_id id = 0; id < receptions.size(); ++id) {
    if (receptions[id].is_own())
      continue;
    const link_bounds found = bounds_of(played, id, faults.losses);
    all_are_bounded = all_are_bounded && found.before_message.is_bounded;
    if (!visit(found))
      return;
  }
  if (!faults.failure || !all_are_bounded)
    return;
  for_each_dependence(played, faults.losses, [&](node_id node, std::span<const reception_id> dependent) {
    played.let_fail(node);
    return std::ranges::all_of(dependent,
                               [&](reception_id id) { return visit(bounds_of(played, id, faults.losses)); });
  });
}

double in_ticks(wide length, const timing& time) {
  return 2 * static_cast<double>(length) / static_cast<double>(time.min + time.max);
}

} // namespace tdmacheck::gmac::lineage
