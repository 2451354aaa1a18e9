#include "explore/store/state_store.hpp"

#include <cassert>
#include <thread>

namespace tdmacheck::explore {
namespace {

/// A slot of the table is 0 if empty, and otherwise
///
///   32 bits of the key's hash | the state plus one
///
/// so that a probe rarely has to look at a key, and the table grows without hashing again.
using slot = std::uint64_t;
constexpr slot empty_slot = 0;
constexpr std::size_t first_table_size = 256;

slot slot_of(std::uint32_t hash, state_id state) { return slot{hash} << 32U | (state + 1); }
std::uint32_t hash_in(slot s) { return static_cast<std::uint32_t>(s >> 32U); }
state_id state_in(slot s) { return static_cast<state_id>(s) - 1; }

/// Multiplies and shifts in the manner of SplitMix64, since keys differ in only a few low bits.
std::uint32_t hash_of(const state_key& key) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  constexpr std::uint64_t final_mixer = 0xBF58476D1CE4E5B9;
  constexpr unsigned fold = 29;
  std::uint64_t hash = 0;
  for (const std::uint64_t word : key) {
    hash = (hash ^ word) * golden_ratio;
    hash ^= hash >> fold;
  }
  return static_cast<std::uint32_t>(hash * final_mixer >> 32U);
}

std::vector<slot> doubled(const std::vector<slot>& table) {
  std::vector<slot> larger(2 * table.size(), empty_slot);
  const std::size_t mask = larger.size() - 1;
  for (const slot s : table) {
    if (s == empty_slot)
      continue;
    std::size_t k = hash_in(s) & mask;
    while (larger[k] != empty_slot)
      k = (k + 1) & mask;
    larger[k] = s;
  }
  return larger;
}

} // namespace

state_store::state_lock::state_lock(const state_store& store, state_id state) {
  if (!store.shared_)
    return;
  flag_ = &store.state_at(state).locked;
  while (std::atomic_ref(*flag_).exchange(1, std::memory_order_acquire) != 0)
    std::this_thread::yield();
}

state_store::state_store(std::size_t key_words, const zone::space& zones, const budget& limits,
                         bool keep_expanded)
    : key_words_(key_words), keep_expanded_(keep_expanded), space_(zones), limits_(limits),
      table_(first_table_size, empty_slot),
      states_(key_words * sizeof(std::uint64_t) + sizeof(state_head), limits),
      zones_(sizeof(zone_head) + zones.packed_bytes(), limits) {}

void state_store::grow_table(cursor& own) {
  // Every other thread lets go too, at its next new state or the end of its batch.
  own.reading = {};
  {
    constexpr std::size_t negligible_slots = 65'536;
    const std::unique_lock alone(growing_);
    while (is_crowded()) {
      if (table_.size() > negligible_slots)
        limits_.check(2 * table_.size() * sizeof(slot));
      table_ = doubled(table_);
    }
  }
  enter(own);
}

// A thread writes the key into a record of its own, and only then tries to put that in an empty slot. If
// another thread got there first, the record is used again, and the winner is compared like any other entry.
state_id state_store::intern(cursor& own, const state_key& key) {
  assert(key.size() == key_words_);
  if (own.states.next == own.states.end) {
    states_.peek(own.states);
    if (is_crowded())
      grow_table(own);
  }
  const std::uint32_t hash = hash_of(key);
  const std::size_t mask = table_.size() - 1;
  for (std::size_t k = hash & mask;; k = (k + 1) & mask) {
    const std::atomic_ref entry(table_[k]);
    slot seen = entry.load(std::memory_order_acquire);
    if (seen == empty_slot) {
      const state_id added = own.states.next;
      std::ranges::copy(key, states_.at<std::uint64_t>(added));
      state_at(added) = {.first = arena::none, .locked = 0, .queued = 0};
      bool claimed = true;
      if (shared_)
        claimed = entry.compare_exchange_strong(seen, slot_of(hash, added));
      else
        entry.store(slot_of(hash, added), std::memory_order_relaxed);
      if (claimed) {
        ++own.states_added;
        ++own.states.next;
        return added;
      }
    }
    if (hash_in(seen) == hash &&
        std::equal(key.begin(), key.end(), key_of(state_in(seen)), std::equal_to<>()))
      return state_in(seen);
  }
}

std::byte* state_store::packed_spare(cursor& own, const zone::dbm& z) {
  assert(z.where() == space_);
  if (own.spare == arena::none) {
    own.spare = zones_.peek(own.zones);
    ++own.zones.next;
    zone_at(own.spare).next = arena::none;
  }
  z.pack(matrix(own.spare));
  return matrix(own.spare);
}

void state_store::release(cursor& own, zone_id& entry) {
  const zone_id dropped = entry;
  entry = zone_at(dropped).next;
  const bool may_be_reused = !keep_expanded_ || zone_at(dropped).waiting != 0;
  if (may_be_reused) {
    // Behind the spare record, which holds the zone that is being added.
    zone_at(dropped).next = zone_at(own.spare).next;
    zone_at(own.spare).next = dropped;
  }
  --own.zones_added;
}

void state_store::push_spare(cursor& own, state_id state) {
  const zone_id added = own.spare;
  own.spare = zone_at(added).next;
  zone_at(added) = {.next = state_at(state).first, .waiting = 1};
  state_at(state).first = added;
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
  for (zone_id* entry = &state_at(state).first; *entry != arena::none;) {
    const zone::relation r = space_.compare_packed(packed, matrix(*entry));
    if (r.subset)
      return false;
    if (r.superset)
      release(own, *entry);
    else
      entry = &zone_at(*entry).next;
  }
  // One that has replaced others must stay in their place.
  if (bounds != nullptr && own.zones_added == before && state_at(state).first != arena::none) {
    own.demands.resize(space_.packed_bytes());
    added.pack_demands(*bounds, own.demands.data());
    if (has_above(state, own.demands.data()))
      return false;
  }
  push_spare(own, state);
  return true;
}

void state_store::replace(cursor& own, state_id state, const zone::dbm& merged) {
  const std::byte* packed = packed_spare(own, merged);
  for (zone_id* entry = &state_at(state).first; *entry != arena::none;)
    if (space_.compare_packed(packed, matrix(*entry)).superset)
      release(own, *entry);
    else
      entry = &zone_at(*entry).next;
  push_spare(own, state);
}

} // namespace tdmacheck::explore
