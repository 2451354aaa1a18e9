#pragma once

#include "explore/leap/affine_machine.hpp"
#include "explore/leap/tickers.hpp"

namespace tdmacheck::explore {

/// What a ticker's quiet ticks do to the integers from one state on, if nothing else happens. A position is a
/// number of ticks.
struct course {
  static constexpr std::int64_t never = INT64_MAX;

  struct entry {
    std::int64_t position;
    affine value;
  };
  /// A cell on which the course depends.
  struct cell_use {
    model::cell_id cell;
    /// The first position that can be reached and looked at only by reading or writing it.
    std::int64_t first_touch;
    std::int64_t first_change = never;
    /// Its values, from position 0 on. Within a repetition only the first round has entries.
    std::vector<entry> timeline{};
  };
  /// The ticks after `begin` repeat every `length`, up to the position `end`.
  struct repetition {
    std::int64_t begin;
    std::int64_t length;
    std::int64_t end;
  };

  [[nodiscard]] std::int64_t value_at(const cell_use& use, std::int64_t position) const;

  /// The last position that quiet ticks are known to reach; `never` if they go on for ever, and negative if
  /// not even the first state could be evaluated.
  std::int64_t length = -1;
  std::vector<cell_use> uses;
  /// In order. In each round the values move on by their slopes.
  std::vector<repetition> repetitions;
  /// The values themselves repeat from here on, for ever.
  std::optional<repetition> cycle;
  /// How many ticks were evaluated.
  std::int64_t work = 0;
};

/// Evaluates at most `most_work` ticks, on `machine`.
course follow_course(const edge_index& index, const ticker& source, affine_machine& machine,
                     const model::machine& state, std::int64_t most_work);

} // namespace tdmacheck::explore
