#pragma once

#include "document/result.hpp"

namespace tdmacheck::document {

/// A message sequence chart. Time runs down the rows.
struct sequence_chart {
  /// What a row puts on one lifeline.
  struct event {
    std::size_t lifeline;
    /// The location that it is in afterwards.
    std::string location;
  };

  /// It goes from the first event of its row to each of the others.
  struct message {
    enum class form : std::uint8_t {
      binary,
      broadcast,
      joint, ///< a synchronisation that has no sender
    };
    form kind;
    std::string name;
  };

  struct row {
    enum class form : std::uint8_t {
      start,
      step,
      fold, ///< stands for steps that repeat earlier ones
      mark, ///< a caption between steps
      end,
    };
    form kind;
    std::string steps{};
    std::string time{};
    std::string delay{};
    /// Across the lifelines.
    std::string caption{};
    /// At most one for each lifeline.
    std::vector<event> events{};
    std::optional<message> sent{};
    std::string changes{};
    /// On demand: the transition in full, and the state after it.
    passage detail{};
    bool is_in_loop = false;
    /// It is part of the block that the next fold repeats.
    bool is_repeated = false;
  };

  std::vector<std::string> lifelines{};
  std::vector<row> rows{};
  /// Of the end.
  tone mood = tone::bad;
};

} // namespace tdmacheck::document
