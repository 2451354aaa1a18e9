#pragma once

#include "protocol/answer.hpp"
#include "support/budget.hpp"
#include "support/settings.hpp"

#include <vector>

namespace tdmacheck::cli {

using protocol::status;
using protocol::status_of;

enum class style : std::uint8_t { text, json };

/// A command line, understood.
struct invocation {
  /// The positional arguments that were given, by name.
  std::map<std::string, std::vector<std::string>> arguments;
  /// Each value of the flags that may be repeated.
  std::map<std::string, std::vector<std::string>> repeated;
  /// The configuration file alone.
  settings in_file;
  /// The configuration file with the flags over it.
  settings given;
  /// All that the command takes.
  std::vector<option> flags;
  style prints = style::text;
  budget limits;

  [[nodiscard]] const std::string* argument(const std::string& name) const {
    const auto found = arguments.find(name);
    return found == arguments.end() || found->second.empty() ? nullptr : &found->second.front();
  }
};

struct positional {
  enum class count : std::uint8_t { optional, one, many };
  std::string name;
  std::string help;
  count taken;
};

struct command {
  std::string name;
  std::string summary;
  std::vector<positional> positionals;
  std::vector<option> flags;
  std::string examples;
  status (*run)(const invocation&);
};

std::vector<option> configuration_flags();
std::vector<command> all_commands();

status run_check(const invocation& call);
status run_sweep(const invocation& call);
status run_merge(const invocation& call);
status run_solve(const invocation& call);
status run_risk(const invocation& call);
status run_prove(const invocation& call);
status run_verify(const invocation& call);
status run_export(const invocation& call);
status run_completion(const invocation& call);
status run_replay(const invocation& call);

} // namespace tdmacheck::cli
