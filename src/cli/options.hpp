#pragma once

#include "analysis/check.hpp"
#include "cli/commands.hpp"
#include "report/rendering.hpp"

/// From settings to the options of an analysis.
namespace tdmacheck::cli {

inline report::style old_style(const invocation& call) { return static_cast<report::style>(call.prints); }
bool is_set(const settings& given, std::string_view key);
explore::search_options search_options_of(const settings& given);
analysis::check_options check_options_of(const settings& given);
analysis::protocol_model protocol_of(const settings& given);

} // namespace tdmacheck::cli
