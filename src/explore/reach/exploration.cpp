#include "explore/reach/exploration.hpp"

namespace tdmacheck::explore {
namespace {

/// A scout visits one zone for so many of the main pass.
constexpr std::uint64_t scout_share = 32;
/// It does not set out for fewer.
constexpr std::uint64_t least_scouted = 32;

bool wants_scouts(const search_plan& plan) {
  const auto can_hold = [](const sought& goal) {
    return goal.holds.kind != model::formula::form::test || goal.holds.test != model::program::zero;
  };
  return plan.options.states_by == order::automatic && !plan.asked.by_levels &&
         std::ranges::any_of(plan.asked.goals, can_hold);
}

unsigned threads_for(const search_plan& plan, bool keeps_history) {
  const bool is_pure = plan.asked.is_pure || plan.asked.reads_only_observed();
  if (is_pure && !keeps_history && plan.options.max_visited == UINT64_MAX)
    return plan.limits.threads;
  return 1;
}

} // namespace

exploration::exploration(const search_plan& plan, const zone::space& zones, const std::vector<bool>& is_open,
                         bool keeps_history)
    : plan_(plan), space_(zones), keeps_history_(keeps_history), goals_(plan.asked, is_open),
      main_(plan, zones, goals_, search_order(plan.index.net, plan.options.states_by), keeps_history) {}

void exploration::send_scouts() {
  const model::network& net = plan_.index.net;
  scouts_.emplace_back(plan_, space_, goals_, search_order::guided(net, plan_.observed), keeps_history_);
  for (const order blind : {order::breadth, order::depth})
    scouts_.emplace_back(plan_, space_, goals_, search_order(net, blind), keeps_history_);
}

bool exploration::let_scouts_work() {
  const std::uint64_t allowed = main_.counts().zones_visited / scout_share;
  if (allowed < least_scouted || goals_.has_news())
    return true;
  if (scouts_.empty())
    send_scouts();
  for (pass& scout : scouts_)
    while (scout.counts().zones_visited < allowed && !goals_.has_news()) {
      if (scout.is_exhausted())
        return false;
      scout.advance(1, 1);
    }
  return true;
}

finding exploration::next() {
  constexpr std::uint64_t least_states_per_turn = 256;
  constexpr std::uint64_t turns_per_doubling = 16;
  const unsigned threads = threads_for(plan_, keeps_history_);
  const bool has_scouts = wants_scouts(plan_);
  bool is_left = true;
  while (!goals_.has_news() && is_left && !main_.is_exhausted()) {
    main_.advance(least_states_per_turn + main_.counts().zones_visited / turns_per_doubling, threads);
    if (has_scouts && !main_.is_exhausted())
      is_left = let_scouts_work();
  }
  finding found{.goal = std::nullopt, .result = {.kind = outcome::end::exhausted}};
  if (goals_.has_news())
    found = goals_.take();
  found.result.counts = counts();
  return found;
}

zone_counts exploration::counts() const {
  zone_counts total = main_.counts();
  for (const pass& scout : scouts_)
    total.zones_visited += scout.counts().zones_visited;
  return total;
}

} // namespace tdmacheck::explore
