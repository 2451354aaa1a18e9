#pragma once

#include "protocol/definition.hpp"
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
  /// The protocol that it is about, if the command takes --protocol.
  const protocol::definition* about = nullptr;
  /// All that the command takes for that protocol.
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
  /// The words that it may be, beside a file.
  std::vector<std::string> choices{};
};

/// The flags that a command takes for one protocol.
struct protocol_flags {
  const protocol::definition* of;
  std::vector<option> flags;
  /// If the command does not apply to it, its flags are known only to be refused with that cause.
  bool applies = true;
};

struct command {
  std::string name;
  std::string summary;
  std::vector<positional> positionals;
  /// Those that it takes whatever the protocol.
  std::vector<option> flags;
  /// The arguments of some typical calls.
  std::vector<std::string> examples;
  status (*run)(const invocation&);
  /// A model may stand in the place of its configuration file.
  bool takes_models = false;
  /// For each protocol, if it takes --protocol.
  std::vector<protocol_flags> by_protocol{};
};

std::vector<command> all_commands();

status run_check(const invocation& call);
status run_sweep(const invocation& call);
status run_merge(const invocation& call);
status run_solve(const invocation& call);
status run_risk(const invocation& call);
status run_constraints(const invocation& call);
status run_prove(const invocation& call);
status run_verify(const invocation& call);
status run_export(const invocation& call);
status run_completion(const invocation& call);
status run_replay(const invocation& call);

} // namespace tdmacheck::cli
