#include "explore/history.hpp"

namespace tdmacheck::explore {

history::history(const zone::space& zones, const budget& limits)
    : space_(zones), limits_(limits), batches_(sizeof(std::uint32_t), limits),
      arrivals_(sizeof(arrival), limits), last_arrival_(sizeof(std::uint32_t), limits) {}

void history::expanding(state_id state, std::span<const zone_id> zones) {
  const auto append = [&](std::uint32_t word) { *batches_.at<std::uint32_t>(batches_.add()) = word; };
  current_batch_ = batches_.size();
  append(state);
  std::ranges::for_each(zones, append);
  append(arena::none);
}

void history::arrived(state_id target, std::uint32_t move) {
  while (last_arrival_.size() <= target)
    *last_arrival_.at<std::uint32_t>(last_arrival_.add()) = arena::none;
  std::uint32_t& last = *last_arrival_.at<std::uint32_t>(target);
  if (last != arena::none && arrivals_.at<arrival>(last)->batch == current_batch_ &&
      arrivals_.at<arrival>(last)->move == move)
    return;
  const std::uint32_t added = arrivals_.add();
  *arrivals_.at<arrival>(added) = {current_batch_, move, std::exchange(last, added)};
}

std::vector<leg> history::path_to(state_id state, leg ending, stepper& steps, const state_codec& codec,
                                  const state_store& store) const {
  const zone::space exact(steps.net().clocks(), zone::width::bits64);
  zone::dbm wanted = zone::dbm::universe(exact);
  std::vector<zone::dbm> parents;
  std::vector<leg> path{std::move(ending)};
  std::vector<std::uint32_t> candidates;
  // Only what arrived before the step already chosen can have led to it.
  std::uint32_t horizon = arrivals_.size();
  for (bool feasible = before_move(wanted, path.back()); feasible && before_stay(wanted, path.back());) {
    if (path.size() % 1024 == 0)
      limits_.check();
    candidates.clear();
    for (std::uint32_t k = *last_arrival_.at<std::uint32_t>(state); k != arena::none;
         k = arrivals_.at<arrival>(k)->earlier)
      if (k < horizon)
        candidates.push_back(k);

    feasible = false;
    for (; !feasible && !candidates.empty(); candidates.pop_back()) {
      const arrival& from = *arrivals_.at<arrival>(candidates.back());
      if (from.batch == arena::none && zone::dbm(exact).compare(wanted).subset) {
        codec.decode(store.key_of(state), steps.state());
        std::ranges::reverse(path);
        return path;
      }
      if (from.batch == arena::none)
        continue;
      const state_id parent = *batches_.at<state_id>(from.batch);
      codec.decode(store.key_of(parent), steps.state());
      parents.clear();
      for (std::uint32_t k = from.batch + 1; *batches_.at<zone_id>(k) != arena::none; ++k)
        parents.emplace_back(space_).unpack(store.matrix(*batches_.at<zone_id>(k)));
      leg step = leg_of(steps, steps.list_moves(parents)[from.move]);
      zone::dbm before = wanted;
      if (!before_move(before, step))
        continue;
      feasible = std::ranges::any_of(
          parents, [&](const zone::dbm& z) { return zone::dbm(before).constrain(constraints_of(z)); });
      if (feasible) {
        wanted = std::move(before);
        state = parent;
        horizon = candidates.back();
        path.push_back(std::move(step));
      }
    }
  }
  throw std::logic_error("a zone of the search has no predecessor");
}

} // namespace tdmacheck::explore
