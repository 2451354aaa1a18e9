#include "explore/state_store.hpp"

#include <thread>

namespace tdmacheck::explore {
namespace {

std::uint32_t hash_of(const state_key& key) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : key) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 29U;
  }
  return static_cast<std::uint32_t>(hash * 0xBF58476D1CE4E5B9 >> 32U);
}

} // namespace

state_store::state_lock::state_lock(const state_store& store, state_id state)
    : flag_(store.shared_ ? &store.head(state).locked : nullptr) {
  while (flag_ != nullptr && std::atomic_ref(*flag_).exchange(1, std::memory_order_acquire) != 0)
    std::this_thread::yield();
}

state_store::state_store(std::size_t key_words, const zone::space& zones, const budget& limits,
                         bool keep_expanded)
    : key_words_(key_words), keep_expanded_(keep_expanded), space_(zones), limits_(limits), table_(256),
      states_(8 * key_words + sizeof(state_head), limits),
      zones_(sizeof(zone_link) + zones.packed_bytes(), limits) {}

void state_store::grow_table(cursor& own) {
  // Every other thread lets go too, at its next new state or the end of its batch.
  own.reading = {};
  for (const std::unique_lock alone(growing_); is_crowded();) {
    if (table_.size() > 65536)
      limits_.check(2 * table_.size() * sizeof(slot));
    std::vector<slot> larger(2 * table_.size());
    for (const slot s : table_)
      if (s != 0) {
        std::size_t k = s >> 32U & (larger.size() - 1);
        while (larger[k] != 0)
          k = (k + 1) & (larger.size() - 1);
        larger[k] = s;
      }
    table_ = std::move(larger);
  }
  enter(own);
}

state_id state_store::intern(cursor& own, const state_key& key) {
  if (own.states.next == own.states.end) {
    states_.peek(own.states);
    if (is_crowded())
      grow_table(own);
  }
  const slot hash = hash_of(key);
  for (std::size_t k = hash & (table_.size() - 1);; k = (k + 1) & (table_.size() - 1)) {
    const std::atomic_ref entry(table_[k]);
    slot seen = entry.load(std::memory_order_acquire);
    if (seen == 0) {
      const state_id added = own.states.next;
      std::ranges::copy(key, states_.at<std::uint64_t>(added));
      head(added) = {arena::none, 0, 0};
      if (!shared_)
        entry.store(hash << 32U | (added + 1), std::memory_order_relaxed);
      if (!shared_ || entry.compare_exchange_strong(seen, hash << 32U | (added + 1))) {
        ++own.states_added;
        return own.states.next++;
      }
    }
    const state_id state = static_cast<state_id>(seen) - 1;
    if (seen >> 32U == hash && std::equal(key.begin(), key.end(), key_of(state), std::equal_to<>()))
      return state;
  }
}

std::byte* state_store::packed_spare(cursor& own, const zone::dbm& z) {
  if (own.spare == arena::none) {
    own.spare = zones_.peek(own.zones);
    ++own.zones.next;
    link(own.spare).next = arena::none;
  }
  z.pack(matrix(own.spare));
  return matrix(own.spare);
}

void state_store::release(cursor& own, zone_id& entry) {
  const zone_id z = std::exchange(entry, link(entry).next);
  if (!keep_expanded_ || link(z).waiting != 0)
    link(z).next = std::exchange(link(own.spare).next, z);
  --own.zones_added;
}

void state_store::push_spare(cursor& own, state_id state) {
  const zone_id z = std::exchange(own.spare, link(own.spare).next);
  link(z) = {std::exchange(head(state).first, z), 1};
  ++own.zones_added;
}

bool state_store::has_above(state_id state, const std::byte* packed) const {
  bool found = false;
  for_each_zone(state, 0, [&](zone_id other) {
    found = space_.compare_packed(packed, matrix(other)).subset;
    return !found;
  });
  return found;
}

bool state_store::insert(cursor& own, state_id state, const zone::dbm& added, const zone::lu_bounds* bounds) {
  const std::byte* packed = packed_spare(own, added);
  const std::int64_t before = own.zones_added;
  for (zone_id* entry = &head(state).first; *entry != arena::none;) {
    const zone::relation r = space_.compare_packed(packed, matrix(*entry));
    if (r.subset)
      return false;
    if (r.superset)
      release(own, *entry);
    else
      entry = &link(*entry).next;
  }
  // One that has replaced others must stay in their place.
  if (bounds != nullptr && own.zones_added == before && head(state).first != arena::none) {
    own.demands.resize(space_.packed_bytes());
    added.pack_demands(*bounds, own.demands.data());
    if (has_above(state, own.demands.data()))
      return false;
  }
  push_spare(own, state);
  return true;
}

zone_id state_store::replace(cursor& own, state_id state, const zone::dbm& merged) {
  const std::byte* packed = packed_spare(own, merged);
  for (zone_id* entry = &head(state).first; *entry != arena::none;)
    if (space_.compare_packed(packed, matrix(*entry)).superset)
      release(own, *entry);
    else
      entry = &link(*entry).next;
  push_spare(own, state);
  return head(state).first;
}

} // namespace tdmacheck::explore
