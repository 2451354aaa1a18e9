#pragma once

#include "cli/commands.hpp"
#include "cli/watchdog.hpp"

namespace tdmacheck::cli {

/// The limits that the settings ask for. On a terminal, progress goes to one line of standard error.
budget budget_of(const settings& given, budget::clock::time_point start);

/// Writes the one result to standard output.
void print(std::string_view text);
void complain(std::string_view message);

/// The file that the setting `key` names for output. Refused if it is one of the command's inputs or other
/// outputs, or if it cannot be written, so that no long run is wasted.
std::optional<std::filesystem::path> output_file(const invocation& call, std::string_view key,
                                                 std::span<const std::filesystem::path> implied_inputs = {});
/// The folder that `key` names for files with this extension, made if need be, and refused likewise.
std::optional<std::filesystem::path> output_folder(const invocation& call, std::string_view key,
                                                   std::string_view extension);

} // namespace tdmacheck::cli
