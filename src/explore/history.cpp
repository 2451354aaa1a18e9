#include "explore/history.hpp"

namespace tdmacheck::explore {

history::history(const zone::space& zones, const budget& limits)
    : space_(zones), limits_(limits), expansions_(8 + zones.packed_bytes(), limits),
      arrivals_(sizeof(arrival), limits), last_arrival_(sizeof(std::uint32_t), limits) {}

std::uint32_t history::expanded(state_id state, const zone::dbm& z) {
  const std::uint32_t number = expansions_.add();
  *expansions_.at<state_id>(number) = state;
  z.pack(expansions_.at(number, 8));
  return number;
}

void history::arrived(state_id target, std::uint32_t parent, std::uint32_t move) {
  while (last_arrival_.size() <= target)
    *last_arrival_.at<std::uint32_t>(last_arrival_.add()) = arena::none;
  const std::uint32_t added = arrivals_.add();
  *arrivals_.at<arrival>(added) = {parent, move,
                                   std::exchange(*last_arrival_.at<std::uint32_t>(target), added)};
}

std::vector<leg> history::path_to(std::uint32_t expansion, leg ending, stepper& steps,
                                  const state_codec& codec, const state_store& store) const {
  const zone::space exact(steps.net().clocks(), zone::width::bits64);
  zone::dbm wanted = zone::dbm::universe(exact);
  zone::dbm parent_zone(space_);
  std::vector<leg> path{std::move(ending)};
  std::vector<const arrival*> candidates;
  for (bool feasible = before_move(wanted, path.back()); feasible && before_stay(wanted, path.back());) {
    if (path.size() % 1024 == 0)
      limits_.check();
    const state_id state = *expansions_.at<state_id>(expansion);
    candidates.clear();
    for (std::uint32_t k = *last_arrival_.at<std::uint32_t>(state); k != arena::none;
         k = candidates.back()->earlier)
      candidates.push_back(arrivals_.at<arrival>(k));

    feasible = false;
    for (; !feasible && !candidates.empty(); candidates.pop_back()) {
      const arrival& from = *candidates.back();
      if (from.parent == arena::none && zone::dbm(exact).compare(wanted).subset) {
        codec.decode(store.key_of(state), steps.state());
        std::ranges::reverse(path);
        return path;
      }
      if (from.parent >= expansion)
        continue;
      codec.decode(store.key_of(*expansions_.at<state_id>(from.parent)), steps.state());
      leg step = leg_of(steps, steps.list_moves()[from.move]);
      zone::dbm before = wanted;
      parent_zone.unpack(expansions_.at(from.parent, 8));
      feasible = before_move(before, step) && zone::dbm(before).constrain(constraints_of(parent_zone));
      if (feasible) {
        wanted = std::move(before);
        expansion = from.parent;
        path.push_back(std::move(step));
      }
    }
  }
  throw std::logic_error("a zone of the search has no predecessor");
}

} // namespace tdmacheck::explore
