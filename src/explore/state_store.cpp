#include "explore/state_store.hpp"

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

state_store::state_store(std::size_t key_words, const zone::space& zones, bool keep_expanded,
                         const budget& limits)
    : key_words_(key_words), keep_expanded_(keep_expanded), space_(zones), limits_(limits),
      states_(8 * key_words + sizeof(state_head), limits),
      zones_(sizeof(zone_link) + zones.packed_bytes(), limits), table_(256), spare_(zones_.add()) {
  link(spare_).next = arena::none;
}

void state_store::grow_table() {
  if (table_.size() > 65536)
    limits_.check(2 * table_.size() * sizeof(slot));
  std::vector<slot> larger(2 * table_.size());
  for (const slot& s : table_)
    if (s.state != arena::none) {
      std::size_t k = s.hash & (larger.size() - 1);
      while (larger[k].state != arena::none)
        k = (k + 1) & (larger.size() - 1);
      larger[k] = s;
    }
  table_ = std::move(larger);
}

state_id state_store::intern(const state_key& key) {
  if (states_.size() > table_.size() / 4 * 3)
    grow_table();
  const std::uint32_t hash = hash_of(key);
  std::size_t k = hash & (table_.size() - 1);
  for (; table_[k].state != arena::none; k = (k + 1) & (table_.size() - 1))
    if (table_[k].hash == hash &&
        std::equal(key.begin(), key.end(), key_of(table_[k].state), std::equal_to<>()))
      return table_[k].state;
  const state_id added = states_.add();
  std::ranges::copy(key, states_.at<std::uint64_t>(added));
  head(added) = {arena::none, 0};
  table_[k] = {added, hash};
  return added;
}

void state_store::release(std::uint32_t& entry) {
  const std::uint32_t z = std::exchange(entry, link(entry).next);
  if (!keep_expanded_ || link(z).waiting != 0)
    link(z).next = std::exchange(link(spare_).next, z);
  --live_zones_;
}

void state_store::push_spare(state_id state) {
  if (link(spare_).next == arena::none) {
    const std::uint32_t fresh = zones_.add();
    link(fresh).next = arena::none;
    link(spare_).next = fresh;
  }
  const std::uint32_t z = std::exchange(spare_, link(spare_).next);
  link(z) = {std::exchange(head(state).first, z), 1};
  ++live_zones_;
}

bool state_store::insert(state_id state, const zone::dbm& added) {
  std::byte* packed = matrix(spare_);
  added.pack(packed);
  for (std::uint32_t* entry = &head(state).first; *entry != arena::none;) {
    const zone::relation r = space_.compare_packed(packed, matrix(*entry));
    if (r.subset)
      return false;
    if (r.superset)
      release(*entry);
    else
      entry = &link(*entry).next;
  }
  push_spare(state);
  return true;
}

zone_id state_store::replace_all(state_id state, const zone::dbm& merged) {
  merged.pack(matrix(spare_));
  while (head(state).first != arena::none)
    release(head(state).first);
  push_spare(state);
  return head(state).first;
}

} // namespace tdmacheck::explore
