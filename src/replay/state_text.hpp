#pragma once

#include "document/result.hpp"
#include "replay/run_cursor.hpp"

namespace tdmacheck::replay {

/// A number, "true" or "false".
std::string cell_text(const model::program& code, model::cell_id cell, std::int64_t value);

/// First what the property reads, then the global variables and clocks, and then each process with its own.
/// Those in `names` come before the others. Past `most_processes` entries, the rest are counted.
document::passage state_text(const run_cursor& at, std::span<const std::string> names,
                             std::size_t most_processes, int depth);

/// Adds `text` in lines that fit a terminal, broken after commas and semicolons, and indented by `hang`.
void add_wrapped(document::passage& out, std::string_view text, std::size_t hang, int depth);

} // namespace tdmacheck::replay
