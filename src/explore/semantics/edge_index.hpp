#pragma once

#include "explore/semantics/conjunction.hpp"
#include <map>

namespace tdmacheck::explore {

/// A network's guards and invariants compiled once, with edges by location and receivers by channel.
struct edge_index {
  struct edge_entry {
    model::participant who;
    model::cell_id at;
    model::location_id source;
    const model::edge* edge;
    condition guard;
    /// Unset where it depends on the state.
    std::optional<model::channel_id> channel;
    bool from_committed;
  };

  /// One process's share in a synchronisation vector.
  struct vector_part {
    model::cell_id at;
    bool weak;
    /// Its edges with the vector's event, by location.
    const std::vector<std::vector<const edge_entry*>>* edges;
  };
  using sync_vector = std::vector<vector_part>;
  struct location_entry {
    /// The vectors whose first strong part has an edge here.
    std::vector<const sync_vector*> led;
    /// The edges that start a transition: internal ones and senders.
    std::vector<const edge_entry*> active;
    condition invariant;
    bool committed = false;
    bool stops_time = false;
  };

  struct process_entry {
    model::cell_id at;
    std::vector<location_entry> locations;
    std::vector<edge_entry> edges;
  };

  explicit edge_index(const model::network& network);
  edge_index(const edge_index&) = delete;

  const model::network& net;
  std::vector<process_entry> processes;
  /// By channel, in process order.
  std::vector<std::vector<const edge_entry*>> receivers;
  std::vector<const edge_entry*> urgent_senders;

  /// The processes that have such a location at all, so that the others cost nothing per state.
  std::vector<const process_entry*> with_active;
  std::vector<const process_entry*> with_invariant;
  std::vector<const process_entry*> with_deferring_invariant;
  std::vector<const process_entry*> with_committed;
  std::vector<const process_entry*> stopping_time;
  bool has_priorities = false;
  bool has_stopwatches = false;
  /// Some broadcast receiver has a clock guard, and nothing depends on the transitions that a zone rules out.
  bool prunes_receivers = false;
  /// Those with no strong part, which any state may have.
  std::vector<const sync_vector*> weak_vectors;

private:
  void compile_process(model::process_id p);
  /// Lists an edge where the transitions that it takes part in are looked up.
  void file_edge(const edge_entry& e, process_entry& owner);
  const std::vector<std::vector<const edge_entry*>>& edges_with_event(const model::vector_part& part);
  void index_vectors();
  void list_processes();

  std::size_t listed_receivers_ = 0;
  std::vector<sync_vector> vectors_;
  std::map<std::pair<model::process_id, model::event_id>, std::vector<std::vector<const edge_entry*>>>
      by_event_;
};

} // namespace tdmacheck::explore
