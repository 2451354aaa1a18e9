#pragma once

#include "explore/store/arena.hpp"
#include "explore/store/state_codec.hpp"
#include "zone/dbm.hpp"

#include <shared_mutex>
#include <utility>

namespace tdmacheck::explore {

using state_id = std::uint32_t;
using zone_id = std::uint32_t;

/// The discrete states seen so far, each with zones of which none includes another. Threads share it: the
/// table takes no lock except to grow, and each state has its own.
///
///   state record:  key words | first zone | locked, queued
///   zone record:   next zone | waiting    | packed matrix
class state_store {
public:
  /// What one thread keeps to itself.
  struct cursor {
    arena::supply states;
    arena::supply zones;
    /// The zone record to be used next, which heads the list of free ones.
    zone_id spare = arena::none;
    std::int64_t states_added = 0;
    std::int64_t zones_added = 0;
    std::vector<std::byte> demands;
    /// Held while the thread works on a shared store.
    std::shared_lock<std::shared_mutex> reading;
  };

  /// Needed for all that reads or changes a state's zones.
  class state_lock {
  public:
    state_lock(const state_store& store, state_id state);
    state_lock(const state_lock&) = delete;
    ~state_lock() {
      if (flag_ != nullptr)
        std::atomic_ref(*flag_).store(0, std::memory_order_release);
    }

  private:
    /// Null while only one thread works on the store.
    std::uint16_t* flag_ = nullptr;
  };

  /// With `keep_expanded`, a zone that has been expanded stays readable after it is dropped.
  state_store(std::size_t key_words, const zone::space& zones, const budget& limits,
              bool keep_expanded = false);

  /// Whether several threads work on the store, each with `reading` set by `enter`.
  void share(bool shared) { shared_ = shared; }
  void enter(cursor& own) {
    if (shared_)
      own.reading = std::shared_lock(growing_);
  }

  state_id intern(cursor& own, const state_key& key);
  [[nodiscard]] const std::uint64_t* key_of(state_id state) const { return states_.at<std::uint64_t>(state); }

  /// Adds a waiting zone and drops those that it includes. False if one already there includes it or, given
  /// `bounds`, simulates it.
  bool insert(cursor& own, state_id state, const zone::dbm& added, const zone::lu_bounds* bounds = nullptr);
  bool includes(cursor& own, state_id state, const zone::dbm& z) {
    return has_above(state, packed_spare(own, z));
  }
  /// Puts `merged`, as a waiting zone, in place of those that it includes.
  void replace(cursor& own, state_id state, const zone::dbm& merged);

  /// True the first time after each mark_expanded.
  bool enqueue(state_id state) { return std::exchange(state_at(state).queued, 1) == 0; }

  template <class Visitor>
  void for_each_waiting(state_id state, const Visitor& visit) const {
    // New zones go to the front, so those that wait come first.
    for (zone_id z = state_at(state).first; z != arena::none && zone_at(z).waiting != 0; z = zone_at(z).next)
      visit(z);
  }
  void mark_expanded(state_id state) {
    state_at(state).queued = 0;
    for_each_waiting(state, [&](zone_id z) { zone_at(z).waiting = 0; });
  }
  /// Calls `visit` with each zone after the first `skipped`, while it returns true.
  template <class Visitor>
  void for_each_zone(state_id state, std::size_t skipped, const Visitor& visit) const {
    zone_id z = state_at(state).first;
    for (std::size_t k = 0; k < skipped; ++k)
      z = zone_at(z).next;
    while (z != arena::none && visit(z))
      z = zone_at(z).next;
  }
  [[nodiscard]] std::byte* matrix(zone_id z) const { return zones_.at(z, sizeof(zone_head)); }
  /// Dropped ones too.
  [[nodiscard]] std::uint32_t zone_records() const { return zones_.size(); }

private:
  struct state_head {
    zone_id first;
    std::uint16_t locked;
    std::uint16_t queued;
  };
  struct zone_head {
    zone_id next;
    std::uint32_t waiting;
  };

  [[nodiscard]] state_head& state_at(state_id state) const {
    return *states_.at<state_head>(state, key_words_ * sizeof(std::uint64_t));
  }
  [[nodiscard]] zone_head& zone_at(zone_id z) const { return *zones_.at<zone_head>(z); }
  [[nodiscard]] bool is_crowded() const { return states_.size() > table_.size() / 4 * 3; }
  void grow_table(cursor& own);
  /// Packs `z` into the spare record, where it can be compared, and then kept without a copy.
  std::byte* packed_spare(cursor& own, const zone::dbm& z);
  [[nodiscard]] bool has_above(state_id state, const std::byte* packed) const;
  /// Takes the zone that `entry` names out of its list.
  void release(cursor& own, zone_id& entry);
  void push_spare(cursor& own, state_id state);

  std::size_t key_words_;
  bool keep_expanded_;
  bool shared_ = false;
  zone::space space_;
  const budget& limits_;
  /// Open addressing with linear probing; its size is a power of two.
  std::vector<std::uint64_t> table_;
  arena states_;
  arena zones_;
  alignas(cache_line_bytes) std::shared_mutex growing_;
};

} // namespace tdmacheck::explore
