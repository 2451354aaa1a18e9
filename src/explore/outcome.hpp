#pragma once

#include "explore/semantics/schedule.hpp"
#include "model/run.hpp"

#include <string>

namespace tdmacheck::explore {

enum class order : std::uint8_t { automatic, topological, oldest, breadth, depth };

/// Which of the runs to a state is wanted.
enum class run_choice : std::uint8_t { any, shortest, fastest };

/// No option changes a verdict.
struct search_options {
  /// Replace a state's zones by their union where that is convex.
  bool merge = true;
  /// Drop a zone that another simulates, and not only one that it includes.
  bool alu = true;
  /// Store bounds in as few bits as the constants allow, and not in 64.
  bool narrow = true;
  /// Pass over ticks that only count.
  bool leap = true;
  /// Keep one of the states that differ only in which of several like processes is where.
  bool symmetry = true;
  /// Give one value to a variable that nothing can read before it is written.
  bool forget = true;
  /// Let the queries of a run use one search.
  bool share = true;
  /// In a search for a cycle, drop a zone that another includes, where that is sound.
  bool subsume = true;
  zone::instructions kernels = zone::best_instructions();
  order states_by = order::automatic;
  /// Give the run that leads to what was found. That takes a second search, which keeps its history.
  bool want_run = true;
  run_choice preferred = run_choice::any;
  /// Unlike a time limit, this one ends every run at the same point.
  std::uint64_t max_visited = UINT64_MAX;
};

struct zone_counts {
  std::uint64_t discrete_states = 0;
  std::uint64_t zones_stored = 0;
  std::uint64_t zones_visited = 0;
};

struct outcome {
  enum class end : std::uint8_t { exhausted, found, fault, unknown };
  end kind = end::exhausted;
  zone_counts counts{};
  /// The fault, or the limit that was reached.
  std::string reason{};
  model::run run{};
  /// The run before its delays were chosen.
  std::vector<leg> path{};
  model::fault::cause cause = model::fault::cause::error;
};

} // namespace tdmacheck::explore
