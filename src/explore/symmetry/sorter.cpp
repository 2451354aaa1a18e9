#include "explore/symmetry/sorter.hpp"

#include <map>
#include <numeric>

namespace tdmacheck::explore::symmetry {
namespace {

/// The cells or clocks of member 0 alone: every exchange moves them, each to a place that no other touches.
std::vector<std::uint32_t> of_first_member(const family& exchanges, pairing exchange::*part) {
  std::map<std::uint32_t, std::size_t> moves;
  for (const exchange& each : exchanges)
    for (const auto& pair : each.*part)
      ++moves[pair.first];
  std::vector<std::uint32_t> own;
  for (const auto& pair : exchanges.front().*part) {
    const auto is_handed_over = [&](const exchange& each) { return moves[(each.*part)(pair.first)] == 1; };
    // A family of two does not show which side of a pair is whose. Its first member is the later process.
    const bool is_first_side = exchanges.size() > 1 || pair.first > pair.second;
    if (is_first_side && moves[pair.first] == exchanges.size() &&
        std::ranges::all_of(exchanges, is_handed_over))
      own.push_back(pair.first);
  }
  return own;
}

} // namespace

sorter::sorter(std::span<const family> families) {
  for (const family& each : families)
    layouts_.push_back(layout_of(each));
}

sorter::layout sorter::layout_of(const family& exchanges) {
  assert(!exchanges.empty());
  const member first{.id = exchanges.front().ids.first,
                     .cells = of_first_member(exchanges, &exchange::cells),
                     .clocks = of_first_member(exchanges, &exchange::clocks)};
  layout result{.exchanges = &exchanges, .members = {first}};
  auto shared = exchanges.front().id_cells;
  for (const model::cell_id cell : first.cells)
    result.holds_id.push_back(shared.contains(cell));
  for (const exchange& each : exchanges) {
    member& other = result.members.emplace_back(member{.id = each.ids(first.id)});
    for (const model::cell_id cell : first.cells)
      other.cells.push_back(each.cells(cell));
    for (const zone::clock_id clock : first.clocks)
      other.clocks.push_back(each.clocks(clock));
    for (const auto& pair : each.cells)
      shared.erase(pair.first);
  }
  result.shared_id_cells.assign(shared.begin(), shared.end());
  for (std::size_t k = 0; k < result.members.size(); ++k)
    result.member_with_id.emplace(result.members[k].id, k);
  return result;
}

// A key must not change when the members are permuted. So it has the first shared cell that points to the
// member, and tells of an id in the member's own cells only whether it is the member's.
void sorter::set_discrete_keys(const layout& members, const std::vector<std::int64_t>& memory) {
  constexpr std::int64_t not_pointed_to = INT64_MAX;
  constexpr std::int64_t own_id = INT64_MIN;
  constexpr std::int64_t others_id = INT64_MIN + 1;
  keys_.resize(std::max(keys_.size(), members.members.size()));
  for (std::size_t k = 0; k < members.members.size(); ++k) {
    const member& owner = members.members[k];
    std::vector<std::int64_t>& key = keys_[k];
    key.assign(1, not_pointed_to);
    for (std::size_t place = 0; place < owner.cells.size(); ++place) {
      std::int64_t value = memory[owner.cells[place]];
      if (members.holds_id[place] && value == owner.id)
        value = own_id;
      else if (members.holds_id[place] && members.member_with_id.contains(value))
        value = others_id;
      key.push_back(value);
    }
  }
  for (const model::cell_id holder : members.shared_id_cells)
    if (const auto pointed = members.member_with_id.find(memory[holder]);
        pointed != members.member_with_id.end())
      keys_[pointed->second][0] = std::min<std::int64_t>(keys_[pointed->second][0], holder);
}

// The order in which the clocks were reset comes first, since a zone shares it with those that it includes.
void sorter::add_clock_key(const member& owner, const zone::dbm& z, std::vector<std::int64_t>& key) {
  const zone::bound not_above = zone::bound::at_most(0);
  for (const zone::clock_id clock : owner.clocks) {
    std::int64_t older = 0;
    std::int64_t younger = 0;
    for (zone::clock_id other = 1; other < z.dimension(); ++other) {
      older += z.at(clock, other) <= not_above;
      younger += z.at(other, clock) <= not_above;
    }
    key.push_back(older);
    key.push_back(younger);
  }
  for (const zone::clock_id clock : owner.clocks) {
    key.push_back(z.at(0, clock).raw());
    key.push_back(z.at(clock, 0).raw());
  }
}

// Reading the zone costs most, so it is done only for members that tie.
void sorter::find_order(const layout& members, const zone::dbm& z) {
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return std::tie(keys_[a], a) < std::tie(keys_[b], b);
  };
  order_.resize(members.members.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, precedes);
  for (auto first = order_.begin(); first != order_.end();) {
    const auto end =
        std::find_if(first + 1, order_.end(), [&](std::size_t k) { return keys_[k] != keys_[*first]; });
    if (end - first > 1) {
      std::for_each(first, end, [&](std::size_t k) { add_clock_key(members.members[k], z, keys_[k]); });
      std::sort(first, end, precedes);
    }
    first = end;
  }
}

// Every exchange goes through place 0. So each cycle of the permutation is brought there, and followed.
void sorter::add_exchanges(const family& exchanges) {
  destinations_.resize(order_.size());
  for (std::size_t place = 0; place < order_.size(); ++place)
    destinations_[order_[place]] = place;
  const auto swap_with = [&](std::size_t place) {
    chosen_.push_back(&exchanges[place - 1]);
    std::swap(destinations_[0], destinations_[place]);
  };
  for (std::size_t place = 0; place < destinations_.size(); ++place) {
    if (place != 0 && destinations_[place] != place)
      swap_with(place);
    while (destinations_[0] != 0)
      swap_with(destinations_[0]);
  }
}

const permutation& sorter::sort(const std::vector<std::int64_t>& memory, const zone::dbm& z) {
  chosen_.clear();
  for (const layout& members : layouts_) {
    set_discrete_keys(members, memory);
    find_order(members, z);
    add_exchanges(*members.exchanges);
  }
  return chosen_;
}

} // namespace tdmacheck::explore::symmetry
