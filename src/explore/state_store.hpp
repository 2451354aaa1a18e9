#pragma once

#include "explore/arena.hpp"
#include "explore/state_codec.hpp"
#include "zone/dbm.hpp"

#include <utility>

namespace tdmacheck::explore {

using state_id = std::uint32_t;
using zone_id = std::uint32_t;

/// The discrete states seen so far, each with zones of which none includes another.
///
///   state record:  key words | first zone | queued
///   zone record:   next zone | waiting    | packed matrix
class state_store {
public:
  /// With `keep_expanded`, a zone that has been expanded stays readable after it is dropped.
  state_store(std::size_t key_words, const zone::space& zones, bool keep_expanded, const budget& limits);

  state_id intern(const state_key& key);
  [[nodiscard]] const std::uint64_t* key_of(state_id state) const { return states_.at<std::uint64_t>(state); }

  /// Adds a waiting zone and drops those that it includes. False if one already there includes it.
  bool insert(state_id state, const zone::dbm& added);
  /// Makes `merged`, which includes them all, the state's only zone, which waits.
  zone_id replace_all(state_id state, const zone::dbm& merged);

  /// True the first time after each mark_expanded.
  bool enqueue(state_id state) { return std::exchange(head(state).queued, 1) == 0; }

  template <class Visitor>
  void for_each_waiting(state_id state, const Visitor& visit) const {
    // New zones go to the front, so those that wait come first.
    for (zone_id z = head(state).first; z != arena::none && link(z).waiting != 0; z = link(z).next)
      visit(z);
  }

  void mark_expanded(state_id state) {
    head(state).queued = 0;
    for_each_waiting(state, [&](zone_id z) { link(z).waiting = 0; });
  }

  /// Calls `visit` with each zone after the first `skipped`, while it returns true.
  template <class Visitor>
  void for_each_zone(state_id state, std::size_t skipped, const Visitor& visit) const {
    std::size_t k = 0;
    for (std::uint32_t z = head(state).first; z != arena::none && (k++ < skipped || visit(z));)
      z = link(z).next;
  }

  [[nodiscard]] std::byte* matrix(zone_id z) const { return zones_.at(z, sizeof(zone_link)); }
  [[nodiscard]] std::uint64_t states() const { return states_.size(); }
  [[nodiscard]] std::uint64_t zones() const { return live_zones_; }

private:
  struct state_head {
    std::uint32_t first;
    std::uint32_t queued;
  };
  struct zone_link {
    std::uint32_t next;
    std::uint32_t waiting;
  };
  /// Part of the hash rides along, so that a probe rarely has to look at a key.
  struct slot {
    state_id state = arena::none;
    std::uint32_t hash = 0;
  };

  [[nodiscard]] state_head& head(state_id state) const {
    return *states_.at<state_head>(state, 8 * key_words_);
  }
  [[nodiscard]] zone_link& link(std::uint32_t z) const { return *zones_.at<zone_link>(z); }

  void grow_table();
  void release(std::uint32_t& entry);
  void push_spare(state_id state);

  std::size_t key_words_;
  bool keep_expanded_;
  zone::space space_;
  const budget& limits_;
  arena states_;
  arena zones_;
  std::vector<slot> table_;
  /// The next zone record to be used, which heads the list of free ones.
  std::uint32_t spare_;
  std::uint64_t live_zones_ = 0;
};

} // namespace tdmacheck::explore
