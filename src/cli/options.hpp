#pragma once

#include "analysis/check.hpp"
#include "cli/commands.hpp"

/// From settings to the options of an analysis.
namespace tdmacheck::cli {

bool is_set(const tdma::settings& given, std::string_view key);
explore::search_options search_options_of(const tdma::settings& given);
analysis::check_options check_options_of(const tdma::settings& given);
analysis::protocol_model protocol_of(const tdma::settings& given);

} // namespace tdmacheck::cli
