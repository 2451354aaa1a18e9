#pragma once

#include "document/result.hpp"
#include "replay/model_replay.hpp"

namespace tdmacheck::replay {

/// A run's outline, and its last state.
document::passage story_of(const model_replay& run, std::span<const std::string> processes,
                           std::size_t most_entries, int depth = 1);

/// For a reviewer: what a result about a model rests on.
void add_premises(document::result& out, const language::source& model, const model::constants& constants,
                  bool is_fair);

} // namespace tdmacheck::replay
