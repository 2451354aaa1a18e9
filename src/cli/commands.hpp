#pragma once

#include "report/rendering.hpp"
#include "support/budget.hpp"
#include "support/verdict.hpp"
#include "tdma/settings.hpp"

#include <vector>

namespace tdmacheck::cli {

enum class status : int { yes = 0, no = 1, bad_input = 2, unknown = 3 };

constexpr status status_of(verdict answer) {
  return answer == verdict::safe ? status::yes : answer == verdict::unsafe ? status::no : status::unknown;
}

/// A command line, understood.
struct invocation {
  /// The positional arguments that were given, by name.
  std::map<std::string, std::vector<std::string>> arguments;
  /// Each value of the flags that may be repeated.
  std::map<std::string, std::vector<std::string>> repeated;
  /// The configuration file with the flags over it.
  tdma::settings given;
  report::style style = report::style::text;
  budget limits;

  [[nodiscard]] const std::string* argument(const std::string& name) const {
    const auto found = arguments.find(name);
    return found == arguments.end() || found->second.empty() ? nullptr : &found->second.front();
  }
};

struct flag {
  std::string name;
  /// Empty for a switch.
  std::string value;
  std::string help;
  char letter = 0;
  /// Its values add up, instead of the last one counting.
  bool repeats = false;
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
  std::vector<flag> flags;
  std::string examples;
  status (*run)(const invocation&);
};

std::vector<flag> configuration_flags();
std::vector<command> all_commands();

status run_check(const invocation& call);
status run_sweep(const invocation& call);
status run_merge(const invocation& call);
status run_solve(const invocation& call);
status run_prove(const invocation& call);
status run_verify(const invocation& call);
status run_export(const invocation& call);
status run_completion(const invocation& call);
status run_replay(const invocation& call);

} // namespace tdmacheck::cli
